from ovkv.cli import main

main()
