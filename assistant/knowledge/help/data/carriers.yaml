# Each carrier's names and, where no other carrier's look the same, the form of its tracking numbers.
colissimo: {names: [colissimo], tracking: '[5-9][A-Z]\d{11}|C[A-Z]\d{9}FR'}
chronopost: {names: [chronopost, shop2shop], tracking: '[XP][A-Z]\d{9}[A-Z]{2}'}
la poste: {names: [la poste, lettre suivie], tracking: '[1-3][A-Z]\d{11}'}
mondial relay: {names: [mondial relay, inpost], tracking: '\d{8}'}
relais colis: {names: [relais colis]}
colis privé: {names: [colis privé]}
ups: {names: [ups], tracking: '1Z[0-9A-Z]{16}'}
dhl: {names: [dhl], tracking: 'JJD\d{16,20}|JVGL\d{8,20}|\d{10}'}
dpd: {names: [dpd], tracking: '\d{14}[0-9A-Z]?'}
gls: {names: [gls]}
fedex: {names: [fedex, tnt], tracking: '\d{12}'}
geodis: {names: [geodis]}
bpost: {names: [bpost], tracking: '32\d{22}'}
postnl: {names: [postnl], tracking: '3S[A-Z]{1,4}\d{7,12}'}
royal mail: {names: [royal mail, parcelforce], tracking: '[A-Z]{2}\d{9}GB'}
evri: {names: [evri], tracking: 'H[0-9A-Z]{15}'}
usps: {names: [usps], tracking: '9[2-5]\d{18,24}|[A-Z]{2}\d{9}US'}
canada post: {names: [canada post, postes canada], tracking: '[A-Z]{2}\d{9}CA'}
