"""Generated data sets, the table reader, and the encoding of rows for a network."""
