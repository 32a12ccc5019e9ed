"""The window: its panels, actions and threads."""
