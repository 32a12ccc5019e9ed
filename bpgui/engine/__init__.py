"""The network, the compiled kernel, and training that can stop after any update."""
