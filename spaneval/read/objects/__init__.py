"""Input from memory: lists, arrays, tensors and the objects of other libraries."""
