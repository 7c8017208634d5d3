# How addresses are written. Patterns match text in lower case without accents, with its punctuation.
# <name> stands for one of the lists of words, a house <number>, any <word>, or a <country>.

words:
  # The kind of street comes first in French, last in English, and ends the name in German and Dutch.
  kind_first: >-
    rue|ruelle|avenue|ave?\.?|boulevard|bd\.?|bld|bvd|blvd|chemin|ch\.|impasse|imp\.?|allees?|place|pl\.|route|rte|quai|cours|square|passage|cite|villa|sentier|voie|faubourg|fbg|chaussee|dreve|clos|hameau|lotissement|montee|traverse|promenade|esplanade|rond[- ]point|grande? ?'?rue|via|calle
  kind_last: >-
    street|st|road|rd|avenue|ave|lane|ln|drive|dr|close|way|court|ct|place|pl|square|sq|crescent|terrace|gardens|grove|hill|row|mews|walk|park|parade|boulevard|blvd|parkway|highway|circle|green|rise|view|broadway
  kind_joined: strasse|straße|strase|str\.|gasse|weg|platz|straat|laan|plein|lei
  sentence: >-
    svp|s'il|stp|merci|cordialement|et|mais|car|parce|pas|plutot|au lieu|a la place|pour|avant|c'est|je|j'|vous|si|est|sera|qui|que|depuis|maintenant|desormais|finalement|commande|tel|please|pls|thanks|thank|thx|cheers|and|but|not|instead|rather|because|for|before|i|i'm|it|it's|is|if|can|could|my|now|order|asap|to|with|was|should
  flat: >-
    appartement|appart|appt|apt|app|apartment|flat|unit|suite|batiment|bat|building|escalier|esc|etage|floor|porte|boite|bte|bus

patterns:
  street:
    - (?<![\w#])(?P<open><number>,? (?:r\.?|<kind_first>)(?= (?!<sentence>\b)\w)|(?<!la )(?<!ma )(?<!de )(?<!en )(?<!my )(?<!the )(?:<kind_first>(?= (?!<sentence>\b)[^\n,.!?]{2,45}(?:, ?\d{1,3})?[ ,\n]+(?:\w\w?-)?\d{4,5}\b)(?<!place)(?<!cours)(?<!via)|lieu[- ]dit(?= )))
    - (?<![\w#])<number>,? (?:(?!<sentence>\b|days?\b|weeks?\b|on\b|in\b)<word> ){1,4}<kind_last>\b(?:\.? <kind_last>\b)?(?:\.? (?:[ns][ew]|north|south|east|west)\b(?=,))?
    - (?<![\w#])[\w-]{3,}<kind_joined> <number>
  street_end:
    - ' (?:<sentence>(?![\w-])|a (?!\w+ \d)|<flat>\b\.? ?(?:n° ?)?(?:\d|[a-h]\b)|\d+ ?(?:e|er|eme) etage|residence\b|chez\b|code postal|cp\b)'
  town_end:
    - (?<![\w'-])(?:<sentence>(?![\w-])|j'|<flat>\b|\d|chez\b|au nom\b|code\b|(?<=\w )(?:en |in )?<country>\b)
  in_town:
    - ',? (?:a|in) |, ?|\n'
  flat:
    - \b<flat>\b\.? ?(?:n° ?|no\.? |number |numero |#)?(?:\d{1,4}[a-z]?|[b-h]\d{0,3}|a\d{1,3}|a(?= *[,.\n]| *$| \d| <flat>))\b(?! ?(?:e|er|eme)\b)
    - \b\d{1,2} ?(?:e|er|eme|st|nd|rd|th) (?:etage|floor)\b
    - \b(?:residence|c/o|chez(?! (?:moi|nous|vous|m[ao]n?|mes|une?|le|la)\b))(?:[ ](?!<sentence>\b|<flat>\b|au\b)[a-z][\w'.-]*){1,3}
  flat_word:
    - \b<flat>\b
  name:
    - >-
      \b(?:au nom de|a l'attention de|in the name of|under the name(?: of)?|addressed to|(?:le nom|the name) (?:c'est|est|is|should be)|(?:nom|name) ?[:])
  house_number:
    - (?:c'est|it'?s|it is|should be|plutot|number|numero|^)(?:[ ](?:le|au|number|numero))* ?(?<!pas le )(?<!not )\b(\d{1,3}(?:[ ]?(?:bis|ter)|[a-h])?)(?=,? (?:et )?(?:pas|non|not|au lieu|instead)\b| de la rue|[ .!]*$)
  country:
    - (?<![\w-])<country>(?![\w-])
  postcode:
    - \b(?:code postal|cp|post ?code|postal code|zip)\b[^\d]{0,50}(?:\d{4,5}\D{1,25})?$
  other_number:
    - \b(?:digicode|(?<!post )(?<!zip )(?<!postal )code|tel|phone|interphone|<flat>)\W*$
  # The year in "rue du 8 Mai 1945" is no postcode.
  date:
    - \b\d\d? (?:janvier|fevrier|mars|avril|mai|juin|juillet|aout|septembre|octobre|novembre|decembre) $
  # What leads up to an address that is no longer wanted.
  old:
    - \b(?:au lieu d[eu]|a la place d[eu]|plutot qu\w*|pas|plus|non|instead of|rather than|not|no longer|from)(?:[' ](?:au|a|le|la|du|en|at|to|in|live|living))* *$(?<!non )
    - \b(?:et non|ancienne(?:[ ]adresse)?|old (?:address|one|flat|place))(?:[ ](?:est|etait|c'etait|is|was))? ?[:(]? *$
    - \b(?:j'ai (?:mis|indique|saisi|ecrit|tape)|i (?:put|typed|entered|wrote|gave)|it says)(?:[ ](?:le|in))? *$
  talk:
    - \b(?:<sentence>|adresse|address|code|cp|postcode|zip|voici|here)\b

countries:
  FR: france
  BE: belgique, belgium, belgie
  CH: suisse, switzerland, schweiz
  LU: luxembourg
  MC: monaco
  GB: uk, united kingdom, royaume-uni, royaume uni, england, angleterre, scotland, ecosse, wales, great britain
  US: usa, united states, etats-unis, etats unis
  DE: allemagne, germany, deutschland
  ES: espagne, spain
  IT: italie, italy
  PT: portugal
  NL: pays-bas, pays bas, netherlands
  IE: irlande, ireland
  AT: autriche, austria
  CA: canada
  AU: australie, australia
prefixes: {f: FR, b: BE, ch: CH, l: LU, d: DE}
postcode_digits: {4: BE CH LU AT AU, 5: FR MC DE ES IT US}
# Enough to spare most people the question of their country.
towns:
  BE: bruxelles, brussels, liege, namur, charleroi, mons, anvers, antwerpen, antwerp, gand, gent, ghent, ixelles, uccle, tournai, bruges
  CH: geneve, geneva, lausanne, zurich, berne, bern, bale, basel, fribourg, neuchatel, sion, montreux
  LU: luxembourg
  MC: monaco
  DE: berlin, munich, munchen, hamburg, koln, frankfurt
  ES: madrid, barcelona, barcelone
  IT: roma, rome, milano, milan
  FR: paris, lyon, marseille, toulouse, nice, nantes, lille, bordeaux, strasbourg
states: >-
  AL AK AZ AR CA CO CT DC DE FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK OR PA RI SC SD TN TX
  UT VT VA WA WV WI WY
