"""The command line: it parses, calls and prints. Commands import the rest when they run, so that --help is quick."""
