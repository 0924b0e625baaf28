"""Reads the files that a GM prepares: rosters, encounter documents, and other programs' stat blocks.

Every file gives a `Preview`, which holds the encounter exactly as it will be created, and what is doubtful.
`reading.build_preview` takes a file there in three steps, in a process that `child.py` keeps:

1. A reader in `formats/` parses it into tables, or into an encounter document.
2. Either becomes a `Draft`: a table through `columns.py` and `rosters.py`, a document through `documents.py`.
3. `assembly.py` applies the GM's picks, makes the copies, and tries the result out on the engine.
"""
