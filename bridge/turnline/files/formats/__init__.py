"""One reader for each format of file. Readers only parse: what a title or a cell means is decided later."""
