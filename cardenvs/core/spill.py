from cardenvs.cards.padded_writes import *

spill_counts = write_padded_counts
spill_seats = write_padded_seats
spill_set = write_padded_set
flag_spiller = padded_flag_writer
