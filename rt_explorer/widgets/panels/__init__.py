"""What stands around the picture. `table.py` lists the panels; `panel.py` says what one is."""
