from tksdl.cli import main

main()
