"""Reads the files that a GM prepares: rosters, encounter documents, and other programs' stat blocks.

Every file gives a preview. That holds the encounter exactly as it will be created, and what is doubtful.
"""
