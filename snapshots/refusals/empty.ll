; A file with nothing in it.
; target: cs_6_0
