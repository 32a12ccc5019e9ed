"""What-if, sweep, surface, gradient check and advice. None of them changes the experiment."""
