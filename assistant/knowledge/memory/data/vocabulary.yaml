# What notes are read with. Each line is `meaning: English phrases / French phrases`, in lower case and
# without accents. Elisions are written out ("je aime", "do not"). A plural needs no entry, and a final *
# stands for any ending. A word that is not here is compared by its stem.

# Grammar
filler:
  filler: >-
    i, me, my, mine, myself, we, us, our, you, your, they, them, their, his, her, him, it, its, a, an, the,
    this, that, these, those, there, here, to, of, in, on, at, by, via, with, from, as, into, through, up,
    do, does, did, be, been, being, get, got, will, would, should, must, shall, please, pls, thanks,
    thank you, hello, hi, ok, okay, yes, just, very, really, much, a lot, quite, always, usually,
    generally, normally, typically, every time, each time, all, any, anything, ever, still, definitely,
    customer, client, user, use, using, used, make sure, method, option,
    way, thing, stuff, item, product, one, especially, particularly, directly, by default, default,
    if possible, when possible, whenever possible, by the way, btw, go, put, made of, made from, keep,
    future, upcoming, exclusively, only, some, take, person, who, which, current, currently, during,
    can you, could you, he, she, hey, cheers, tbh, everything, sorry, oops, well, oh, anyway, fyi, honestly, personally, object, most brands /
    pouvez vous, pourriez vous, il, elle, je, j, me, m, moi, mon, ma, mes, nous, notre, nos, on, vous, votre, vos, tu, te, toi, se, s, son, sa, ses,
    lui, leur, le, la, les, l, un, une, des, de, d, du, au, aux, a, en, dans, sur, par, avec, chez, via, ce,
    cet, cette, ces, ca, c, cela, que, qu, qui, y, n, ne, t, etre, soit, soient, faire, fait, fais, faites,
    il faut, il y a, doit, doivent, merci, svp, stp, se il vous plait, se il te plait, bonjour, salut, oui,
    ok, veuillez, tres, vraiment, beaucoup, bien, assez, toujours, generalement, en general, de habitude,
    habituellement, systematiquement, chaque fois, tout, tous, toute, client, cliente,
    utilis*, mode, moyen, facon, chose, article, produit, surtout, directement, par defaut, si possible,
    au fait, pour info, mettez, mettre, prochaine, futur*, uniquement, seulement, exclusivement,
    comme, prends, prend, actuel*, pendant, chaque, objet, pardon, desole, desolee, bon, alors, ah, personnellement,
    viens de, vient de, venons de
cue:
  remember: >-
    remember, do not forget, not forget, keep in mind, bear in mind, make a note, note, for future reference,
    for next time, next time, for the record, for your information /
    retenez, retiens, retenir, notez, noter, note, memoris*, ne oubliez pas, ne oublie pas, oubliez pas,
    souvenez, souviens, rappelez vous, rappelle toi, gardez en tete, sachez, pour la prochaine fois,
    pour les prochaines fois, a retenir
change:
  change: >-
    now, from now on, for now on, going forward, in future, in the future, henceforth, instead, actually,
    these days, nowadays, new, changed my mind, changed, switched, again, after all, correction, update /
    desormais, dorenavant, maintenant, a partir de maintenant, a present, a le avenir, finalement, en fait,
    nouveau, nouvel, nouvelle, change de avis, change, suis passe, suis passee, redevenu*, devenu*, passe du, passee du
also:
  also: >-
    also, too, as well, can, could, may, sometimes, fine, either, another, second /
    aussi, egalement, peut, peuvent, pouvez, parfois, en plus, non plus, deuxieme, second
stance:
  like: >-
    like, liked, love, enjoy, adore, fond of, fan of, fan, keen on, mad about, crazy about /
    aime, aimons, aiment, adore, adorons, apprecie, fan de, raffole, plait, plaisent
  prefer: >-
    prefer*, would rather, rather, would like, want, wanted, wish, wishes, ask, asked, request, requested,
    choose, best, better, suit me, suits, works best, works better, work best, work better, convenient, easier, ideally, happy /
    prefer*, aimerais, aimerait, aime mieux, veux, veut, voulons, voudrais, voudrait, souhait*, desire,
    demande, choisis*, privilegi*, plutot, mieux, arrange, convient, pratique, idealement, me faut
  favourite: favourite, favorite / favori, favorite
  state: am, im, is, are, have, has, own / suis, est, sommes, sont, ai, avons, possede
negation:
  not: >-
    not, no, never, dont, doesnt, cannot, without, avoid, stop, stopped, nor, neither, nothing, refuse /
    pas, jamais, non, sans, aucun, aucune, ni, evit*, arret*, rien, refuse
  no_longer: no longer, no more, anymore, any more, any longer / plus de, plus jamais, fini
  dislike: dislike, hate, not stand, detest, gone off / deteste, horreur
  absent: absent, away, unavailable / absent, absente, indisponible
joint:
  and: and / et
  or: or / ou
  but: but, however, though, although / mais, par contre, en revanche, cependant
  because: because, since, as i, so that / parce que, car, puisque, vu que
  so: so, therefore / donc, du coup
  than: rather than, instead of, over, than / plutot que, au lieu de, au lieu du, a la place de
condition:
  for: for / pour
  if: if, when, whenever, unless, except, in case, while, otherwise / si, quand, lorsque, sauf, en cas, sinon

report:
  said: said, says, say, told, claim*, think, thinks, thought / dit, dites, pretend*, pense*, croit

# Whom it is about
person:
  daughter: daughter / fille
  son: son / fils
  child: child, children, kid / enfant
  baby: baby / bebe
  husband: husband / mari, epoux
  wife: wife / femme, epouse
  partner: partner, boyfriend, girlfriend / compagnon, compagne, conjoint*, copain, copine
  mother: mother, mum, mom / mere, maman
  father: father, dad / pere, papa
  parent: parent / parent
  sister: sister / soeur
  brother: brother / frere
  grandmother: grandmother, grandma / grand mere, mamie
  grandfather: grandfather, grandpa / grand pere, papi, papy
  grandson: grandson / petit fils
  granddaughter: granddaughter / petite fille
  niece: niece / niece
  nephew: nephew / neveu
  aunt: aunt / tante
  uncle: uncle / oncle
  cousin: cousin / cousin, cousine
  friend: friend / ami, amie
  colleague: colleague / collegue

# What it is about
topic:
  delivery: >-
    deliver*, ship, shipped, shipping, shipment, parcel, package, order, leave, leaving, left, drop, drop off, dropped,
    dropped off /
    livraison, livre, livree, livrer, livrez, expedi*, colis, paquet, commande, laiss*, depos*
  contact: >-
    contact*, reach*, communicat*, write, written, reply, replies, answer*, respon*, notif*, in touch, message,
    served, speak to, spoken to, talk to /
    contact*, joindre, joign*, joint, jointe, communi*, ecri*, repon*, prevenir, preven*, notif*, message,
    parlez
  sending: send, sending, sent, receiv* / envoy*, envoi*, recev*, recoi*
  colour: colour, color / couleur, coloris
  language: language / langue
  hour: time, slot, hour / creneau, horaire, heure, h
  payment: pay, paid, paying, payment / paie, payer, paye, paiement, regler, regle
  returns: return, returned / retour
ailment:
  allergy: allerg* / allerg*
  intolerance: intoleran* / intoleran*

# Choices of which a customer prefers one
place:
  home: >-
    home, house, my place, my door, doorstep, home address, my flat, my apartment /
    domicile, maison, chez moi, chez nous, chez lui, chez elle
  pickup: >-
    pick up point, pickup point, pick up location, pickup location, pickup, pick up, collection point,
    relay point, relay, parcel shop, drop off point, service point /
    point relais, relais colis, relais, relai, point relai, point de retrait, point retrait
  locker: locker, parcel locker / consigne, casier, locker
  office: office, at work, to work, my work, workplace, work address / bureau, travail, boulot, lieu de travail
  shop: in store, the store, click and collect / magasin, en boutique
keeper:
  neighbour: neighbour, neighbor, next door / voisin, voisine
  caretaker: concierge, caretaker, doorman, porter / concierge, gardien, gardienne, loge
  letterbox: letterbox, letter box, mailbox / boite aux lettres
  porch: porch / porche, perron
  garage: garage / garage
  reception: reception, front desk / accueil
time:
  morning: morning, before noon / matin, matinee, avant midi
  noon: noon, midday, lunchtime / midi
  afternoon: afternoon / apres midi, aprem
  evening: evening, night, after work, after 5pm, after 6pm, after 7pm / soir, soiree, fin de journee, apres 18, apres 19
day:
  monday: monday / lundi
  tuesday: tuesday / mardi
  wednesday: wednesday / mercredi
  thursday: thursday / jeudi
  friday: friday / vendredi
  saturday: saturday / samedi
  sunday: sunday / dimanche
  weekend: weekend, week end / weekend, week end
  weekday: weekday, during the week / en semaine
channel:
  email: email*, e mail*, mail / email, e mail, mail, courriel, mel
  phone: >-
    phone, phoned, telephone, call, called, calling, phone call, ring me /
    telephon*, tel, appel, appelez, appeler, appele, appelee, coup de fil
  sms: sms, text, texted, texting, text message / sms, texto
  whatsapp: whatsapp / whatsapp
  post: by post, letter / courrier, voie postale
tongue:
  french: french / francais
  english: english / anglais
  spanish: spanish / espagnol
  german: german / allemand
  italian: italian / italien
  dutch: dutch / neerlandais
manner:
  informal: informal* / tuto*
  formal: formal* / vouvo*
carrier:
  colissimo: colissimo / colissimo
  chronopost: chronopost / chronopost
  mondial_relay: mondial relay / mondial relay
  la_poste: la poste / la poste
  royal_mail: royal mail / royal mail
  dhl: dhl / dhl
  ups: ups / ups
  dpd: dpd / dpd
  gls: gls / gls
  fedex: fedex / fedex
speed:
  express: express / express
  standard: standard / standard
remedy:
  refund: refund*, money back / rembours*
  replacement: replacement, exchange / remplacement, echange
  credit: store credit / un avoir, les avoirs, des avoirs, en avoir, bon de achat
means:
  card: card, credit card, bank card / carte, carte bancaire, cb
  paypal: paypal / paypal
  transfer: transfer, bank transfer / virement
  cheque: cheque / cheque
hue:
  blue: blue / bleu, bleue
  green: green / vert, verte
  red: red / rouge
  yellow: yellow / jaune
  black: black / noir, noire
  white: white / blanc, blanche
  grey: grey, gray / gris, grise
  pink: pink / rose
  purple: purple / violet, violette
  brown: brown / marron
  beige: beige / beige
fabric:
  wool: wool, woollen / laine
  cotton: cotton / coton
  linen: linen / lin
  silk: silk / soie
  leather: leather / cuir
drink:
  tea: tea / the
  coffee: coffee / cafe

# What a customer has one of
attribute:
  size: size, sized, wear, wearing, clothing size, clothes size / taille, fais du, fait du, porte du, porte la taille, mets du
  shoe_size: shoe size / pointure, chausse
  residence: >-
    live, living, based, reside, resident, located, address, moved, relocated, moved house /
    habite, habitons, vis, vit, vivons, reside, adresse, demenag*, emmenag*, quitte, installe, installee
  name: name, named, address me as, go by, first name / prenom, me appelle, se appelle, nom
  phone_number: phone number, mobile number, my number, new number / numero de telephone, numero de portable, mon numero, nouveau numero
  email_address: email address, e mail address / adresse mail, adresse email, adresse e mail
  door_code: >-
    door code, my door code, entry code, gate code, building code, access code /
    digicode, code de entree, code de la porte, code porte, code de acces, code de le immeuble
  floor: floor / etage
fit:
  xxs: xxs / xxs
  xs: xs, extra small / xs
  s: small / small
  m: medium / medium
  l: large / large
  xl: xl, extra large / xl
  xxl: xxl, 2xl / xxl, 2xl

# Other words, so that a note and a message in different languages meet
quality:
  severe: severe*, serious*, highly / severe*, grave*, fortement
  dark: dark, navy / fonce, foncee, marine
  light: light, pale / clair, claire, pale
  organic: organic / bio, biologique
  recycled: recycl* / recycl*
  minimal: minimal, minimum / minimal*, minimum
  big: big / gros, grosse, grand, grande
  little: little / petit, petite
thing:
  object: a phone, a house, a card / un telephone, un bureau, une maison, une carte
  country: france, belgium, switzerland, uk, england / france, belgique, suisse, angleterre
  book: book / un livre, le livre, les livres, des livres, de livres
  shoe: shoe / chaussure
  trousers: trousers, pants / pantalon
  shirt: shirt / chemise
  jumper: jumper, sweater / pull
  sheet: sheet / drap
  towel: towel / serviette
  dress: dress, dresses / robe
  coat: coat / manteau
  clothes: clothes, clothing / vetement, habits
  wood: wood, wooden / bois
  glass: glass, glasses / verre
  plastic: plastic / plastique
  paper: paper / papier
  cardboard: cardboard / carton
  gold: gold / dore, doree
  silver: silver / argent
  nut: nut / noix, fruits a coque
  peanut: peanut / arachide, cacahuete
  milk: milk, dairy / lait, produits laitiers
  egg: egg / oeuf
  meat: meat / viande
  wine: wine / vin
  candle: candle / bougie
  scent: scent*, perfume*, fragrance* / parfum*, senteur
  lavender: lavender / lavande
  flower: flower / fleur
  vegetarian: vegetarian / vegetarien*
  vegan: vegan / vegan*, vegetalien*
  dog: dog / chien, chienne
  cat: cat / chat, chatte
  gift: gift, present / cadeau
  packaging: packag*, packing, wrap* / emball*
  invoice: invoice, bill / facture
  newsletter: newsletter / newsletter, infolettre
  marketing: marketing, promotion*, advertising, ads / publicit*, pub, promo*
  birthday: birthday / anniversaire
  door: door / porte
  bell: bell, doorbell, ring / sonnette, sonner, sonnez
  intercom: intercom, buzzer / interphone
  lift: lift, elevator / ascenseur
  stairs: stair / escalier
  building: building / immeuble
  flat: flat, apartment / appartement
  garden: garden / jardin
  kitchen: kitchen / cuisine
  furniture: furniture / meuble
  wheelchair: wheelchair / fauteuil roulant
  deaf: deaf, hard of hearing / sourd, sourde, malentendant*
  left_handed: left handed / gaucher, gauchere
  heavy: heavy, bulky / lourd, lourde, volumineu*
  broken: broken, out of order, not work / casse, cassee, en panne, ne marche pas, ne fonctionne pas
  collect: collect*, pick, picking / retir*, retrait, recuper*, collectionne
  work: work, working / travaille
  speak: speak / parle
  eat: eat / mange
  buy: buy, bought / achete
  driver: driver, courier / livreur
  available: available / disponible, dispo
  daytime: daytime, day / journee
  before: before / avant
  after: after / apres
  year: year, years old / an
  "2": two / deux
  "3": three / trois
period:
  past: used to, was, were, previously / autrefois, etais, etait
  for_a_while: >-
    this time, this order, this once, this week, next week, today, tomorrow, until, holiday, christmas, summer, winter,
    january, february, march, april, june, july, august, september, october, november, december /
    cette fois, cette commande, cette semaine, semaine prochaine, aujourd hui, demain, jusque, vacances,
    noel, en ete, cet ete, hiver, janvier, fevrier, mars, avril, mai, juin, juillet, aout, septembre, octobre,
    novembre, decembre
