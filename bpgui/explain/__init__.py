"""One update's numbers as an ordered list of worked steps. The numbers are the kernel's own."""
