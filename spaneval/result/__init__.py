"""What the library returns: numbers from the layers below that also know how to show themselves."""
