"""python -m signstudio.app"""

from signstudio.app.cli import main

main()
