"""Read documents and issues into statements that can be checked.

Text goes through the subpackages in this order:

    formats      a file becomes blocks; only this step knows the file's format
    layout       blocks become passages, and tables become sentences
    scanning     a passage becomes tokens
    formulas     tokens become chains, such as `a = b = c`
    premises     each chain gets the conditions and settings that apply to it
    statements   chains become `Statement` objects, with the caveats that `wording` finds

`lexicon` holds the word lists. `files.read_documents` is the entry point.
"""
