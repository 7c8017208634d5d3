"""One module for each thing that a customer may want. A flow takes a `Turn` and gives an `Answer`."""
