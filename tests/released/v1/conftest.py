"""What release 1.0.0's manual showed. Never change an example.

When a test here fails, the product has broken a promise, so mend the product. A later release gets a
folder for the examples that it adds.
"""

import sys
from pathlib import Path

# The plug-in's tests import it by the name that it would be installed under.
sys.path.append(str(Path(__file__).parent))
