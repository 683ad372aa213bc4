"""`python -m textviz`"""

from textviz.cli import main

raise SystemExit(main())
