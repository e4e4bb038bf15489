#!/bin/bash
# Prints the commands that the README shows.
awk '/^```/ { is_shell = $0 == "```sh"; next } is_shell' "$(dirname "$0")/../README.md"
