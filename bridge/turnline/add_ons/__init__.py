"""The add-on for each tabletop: packing it, and installing Foundry's."""
