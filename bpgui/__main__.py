"""Lets `python -m bpgui` stand in for `bpgui`."""

from bpgui.cli import main

raise SystemExit(main())
