"""Input that comes as records: a text or tokens, with spans given by offset or as strings.

a format's module -> Records -> pairing -> lending -> placing -> Blocks
"""
