"""Keeps tokens and the track in step.

`sync.py` takes in a tabletop's list, `changes.py` one token's change, and `edits.py` each changed value.
`overlay.py` keeps undo off those values, and `writes.py` says what a token lacks.
"""
