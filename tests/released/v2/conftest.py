"""The examples that release 2.0.0 added or changed. It printed the others as v1/ has them.

When a test here fails, the product has broken a promise, so mend the product. `examples/commands.txt` is
played by tests/bridge/test_cli.py.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent))
