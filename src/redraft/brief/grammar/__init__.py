"""What the readers share.

sentence     a sentence's plain copy, and the `Cue` that holds a pattern in each language
spelling     contractions, abbreviations and typos
vocabulary   classes of words, and `units`, the things that can be counted
amounts      how many, and `frequency`, how often
binding      whether words are meant as a rule
stance       whether a thing is demanded or forbidden; `clauses` weighs freely worded ones
mentions     the words that a sentence mentions rather than uses
fields       the named parts of the text, such as its subject line
scope        which part of the text is meant
task         whether one text is asked for, several, or variants of one
"""
