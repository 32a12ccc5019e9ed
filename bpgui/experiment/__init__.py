"""Settings, data and timeline: the object that the Python API hands out."""
