"""The formations that sides play in."""

from touchline.core.positions import detailed_positions

# By shape, the positions in the order of Opta's slots, from 1 to 11. A number 10 between two
# wingers is a midfielder, and one beside or just behind a lone striker is a forward.
_SHAPES = {
    "442": "GK RB LB CM CD CD RW CM ST ST LW",
    "41212": "GK RB LB DM CD CD CM AM ST ST CM",
    "433": "GK RB LB DM CD CD CM CM ST RW LW",
    "451": "GK RB LB CM CD CD RW CM ST CM LW",
    "4411": "GK RB LB CM CD CD RW CM ST ST LW",
    "4141": "GK RB LB DM CD CD RW CM ST CM LW",
    "4231": "GK RB LB DM CD CD RW DM ST AM LW",
    "4321": "GK RB LB DM CD CD CM CM ST RW LW",
    "532": "GK RWB LWB CD CD CD CM DM ST ST CM",
    "541": "GK RWB LWB CD CD CD RW CM ST CM LW",
    "352": "GK RWB LWB CD CD CD CM CM ST ST DM",
    "343": "GK RWB LWB CD CD CD CM CM ST RW LW",
    "31312": "GK RWB LWB DM CD CD CD CM ST AM ST",
    "4222": "GK RB LB DM CD CD RW DM ST ST LW",
    "3511": "GK RWB LWB CD CD CD CM CM ST ST DM",
    "3421": "GK RWB LWB CD CD CD CM CM ST RW LW",
    "3412": "GK RWB LWB CD CD CD CM CM AM ST ST",
    "3142": "GK RWB LWB CD CD CD CM DM ST ST CM",
    "343d": "GK CM CM CD CD CD AM DM ST RW LW",
    "4132": "GK RB LB DM CD CD RW CM ST ST LW",
    "4240": "GK RB LB CM CD CD RW CM ST ST LW",
    "4312": "GK RB LB DM CD CD CM AM ST ST CM",
    "3241": "GK DM DM CD CD CD AM AM ST RW LW",
    "3331": "GK RWB LWB CD CD CD AM DM ST RW LW",
}
FORMATIONS = {shape: detailed_positions(codes) for shape, codes in _SHAPES.items()}
