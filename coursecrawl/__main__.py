from coursecrawl.cli import main

main(prog_name="coursecrawl")
