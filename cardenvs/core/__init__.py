"""The import paths of earlier releases, which go on working. Nothing in the library uses them."""
