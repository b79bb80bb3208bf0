#compdef weft
# The program knows its commands, flags and values; other words are files.
local -a offers
offers=(${(f)"$(${~${(Q)words[1]}} --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
if (( $#offers )); then
  offers=("${(@)${(@)offers/$'\t'/:}%:}")
  _describe weft offers
else
  _files
fi
