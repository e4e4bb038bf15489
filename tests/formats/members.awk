# Lists what the schema puts in files: each member and option, with its place and its form.
{
    sub(/\/\/.*/, "")
    gsub(/[(),"]/, " ")
}
$1 ~ /^(RECORD|ENTITY|SECTION|CHOICE)$/ { owner = $2; place = 0; next }
$1 ~ /^(END|END_CHOICE)$/ { owner = ""; next }
!owner || !NF { next }
$1 == "OPTION" { print owner, place++, $3; next }
{ print owner, place++, $1, $2 ($3 ~ /^[a-z]/ ? " " $3 : "") }
