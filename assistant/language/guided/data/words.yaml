# Word lists, in lower case and without accents.

# Written with a hyphen, an apostrophe or a space, but read as one word.
compounds: ['t[- ]shirt', 'tee[- ]shirt', 'e-mail', "aujourd'hui", 'week-end', "s'il (?:vous|te) plait", 'sweat-shirt', "(?:i|we)'ve",
  'coffee[- ](?:maker|machine|pot)', 'french press', 'espresso machine', 'machines? a cafe']

# Words that would be mistaken for another without their accents, and what stands for them.
accented: {thé: tea, thés: tea}

# The usual spelling, then what people type for it.
spellings:
  commande: cmd cde cmde comande commende comand
  casse: kasse kase cacee kassee cassez kc
  colis: coli kolis koli
  recu: recus recue recues ressu rcu resu
  bonjour: bjr bjour bnjr
  bonsoir: bsr
  salut: slt cc coucou
  merci: mrc mci mercii
  svp: stp silvousplait silteplait
  pas: pa
  toujours: tjs tjrs tjr toujour
  pourquoi: pk pq pkoi
  quand: qd kan
  que: ke
  qui: ki
  quoi: koi kwa
  quelqu un: qqn qqun qq1 qlq qlqn kelkun kelk1 quelquun quelqun quelquin
  pour: pr
  avec: avc
  dans: ds
  vous: vs
  tout: tt
  beaucoup: bcp
  probleme: pb pbm prob
  j ai: jai
  je veux: jveux jve jveu jvx
  je voudrais: jvoudrais
  je peux: jpeux jpeu jpe
  je suis: jsuis chui chuis
  j attends: jattends jattend jatend jatends
  n ai: nai
  plus: plu
  aujourdhui: ajd auj
  maintenant: mtn
  quelque chose: qqch qqc
  d accord: dacc dak daccord
  livraison: livr livrezon
  veux: ve veu vx
  c est: cest
  marche: march
  rembourse: rembourser remboursee rembourses
  remboursement: rbt rembt rbst rmbt remb
  annuler: annul anuler anule annuller anuller anulez
  il y a: ya
  y en: yen
  rien: ri1 rian
  demain: 2m1
  combien: cb cbn cmb
  comment: cmt komen koman
  encore: enkor encor
  order: ordr oder odr orde
  when: wen whn
  coming: comin
  the: teh
  not: nt
  received: rcvd recd
  money: mony
  someone: sum1 some1 somone someon
  anyone: any1 ne1
  speak: spk speek
  talk: tlk
  back: bk bck
  will: wil
  still: stil
  delivery: dlvry delivry
  customer: cust custmer costumer
  account: acct acnt
  amount: amt
  tomorrow: tmrw tmr 2moro
  today: 2day
  about: abt
  oui: ouais ouai wi
  please: pls plz pleas
  thanks: thx thanx ty tks
  you: u
  your: ur
  are: r
  what: wat wot
  where: wher
  where s: wheres
  what s: whats
  that s: thats
  want to: wanna
  because: cuz coz bc
  'yes': yeah yep yup yea
  'no': nope nah
  i m: im
  i ll: ill
  there s: theres
  i ve: ive
  we ve: weve
  ok: oki okk okey kk
  trop: tro
  do not: dont
  does not: doesnt dosnt doesent
  did not: didnt
  is not: isnt
  was not: wasnt
  are not: arent
  were not: werent
  has not: hasnt
  have not: havent
  will not: wont
  would not: wouldnt
  can not: cant cannot

# Worth repairing when one or two letters are off.
keywords: >-
  commande commander remboursement livraison annuler annulez annulation retourner renvoyer conseiller endommage defectueux
  defectueuse fonctionne fonctionnent manquant ebreche dechire abime broken damaged defective faulty missing
  cracked shattered scratched refund return cancel received arrived delivery delivered tracking parcel package
  replacement remplacement order representative customer interlocuteur
not_typos: >-
  demande recommande older arrive arriver arrivee arrives arriving receive deliver delivers damage damages
  dommage broke broker cancer faults fault tracing trucking mission messing conseil conseille conseils annule annulee
  retourne renvoye renvoyee renvoie retrouver crackers anime packaging remplacer placement detective
  returned retournee retournees retournes renvoyes annules commence commencer conseillez conseillee desactive directive ordre

cardinals: {1: un une one seul seule single, 2: deux two both couple, 3: trois three, 4: quatre four, 5: cinq five,
  6: six, 7: sept seven, 8: huit eight, 9: nine, 10: dix ten, 11: onze eleven, 12: douze twelve}
ordinals: {1: premier premiere 1er 1ere first 1st, 2: deuxieme second seconde 2e 2eme 2nd,
  3: troisieme third 3e 3eme 3rd, 4: quatrieme fourth 4e 4eme 4th, 5: cinquieme fifth 5e 5eme 5th,
  6: sixieme sixth 6e 6eme 6th}
last: dernier derniere last
all: tous toutes tout all every each chaque everything
packs: >-
  lot set pack coffret boite box boxes service ensemble paquet sachet sac pot bocal bouteille flacon tube paire rouleau
  packet bag jar bottle tin pair roll
drinks: wine beer juice tea coffee espresso
# Goods that may also be a part of the one named before them.
parts: screen cable battery batteries bulb frame cover light camera keyboard speaker fan belt tray bowl
around_pick: >-
  le la l the one n no numero number option choix choice et and , . ! & svp please merci thanks c est it s is
  celui celle
before_noun: de des du d les le la l mes ces nos the my these those our your vos x out entre exemplaires units
after_count: >-
  est sont etait etaient a ont d de des sur seul seule seulement ne n qui arrive arrives arrivees casse casses cassee
  cassees abime abimes manque manquent en svp merci exemplaire exemplaires unite unites is are was were has have had of
  out only do does did arrived came broke broken damaged cracked chipped missing please thanks unit units actually
  pas not in dans pardon desole desolee finalement plutot sorry then pair pairs paire paires
before_pronoun: quelqu the this that wrong new another other first second last which different same
# Words that add nothing to a claim. A clause made of them, goods, a count and a reason is wholly understood.
plain: >-
  ils elles on nous notre nos cet ces cette ca cela y lui leur m t qu ont avait avais avons avez ete etait etaient
  es fait faire aimerais souhaiterais voulais peux puis pouvez pourrais vais comment possible besoin retour
  arrive arrivee arrives arrivees recu livre livree livres achete achetee achetes commandee commandes paye payes payee
  envoye viens ouvert deballe dans chez entre eux dont exemplaire unite unites articles produit produits numero ref
  hier aujourdhui matin soir semaine jours lundi mardi mercredi jeudi vendredi samedi juste seulement uniquement
  aussi egalement ajoutez ajouter rajoutez rajouter vraiment completement totalement peu trop malheureusement helas donc bref voila coup
  bonsoir salut madame monsieur cordialement avance agit total concerne celui celle ceux celles contenait eu que g
  we our us they them these those its there here was were be been has have had do does did am ll m ve re will can
  could need wish wanted how back return at from as so just only also too add really quite very much way far bit
  completely totally sadly unfortunately arrived came got received delivered bought ordered paid charged sent opened
  unpacked turned up today yesterday morning week weeks semaines ago days items product products units number ones package hey dear
  regards but mais waited attendu cheers good afternoon evening when about going decided decide euros eur
# Those of them that say something of goods, which then are more than one name in a list.
telling: >-
  est sont etait etaient ai is are was were s recu got received arrive arrivee arrives arrived came livre livree
  delivered achete commandee bought ordered ok bien bon good well merci thanks thank like
before_size: taille size pointure uk eu du en un une le la au a an the in to for pour contre plutot ou or et and
determiners: le la les l un une du des mon ma mes ce cette the my a an both deux two
prepositions: a au aux de du d en pour avec sans for with of in
fillers: >-
  a au aux de du des d en pour avec sans sur par le la les l un une et ou je j me mon ma mes il elle est sont ai ce c
  que qui ne n pas etre suis vous votre for with of in on by to be the an and or i my it is are s that this not you
  your about lot set pack paire pair ensemble piece pieces x cm ml taille size commande order colis parcel article item
  tout all plus tres bien
courtesies: >-
  svp please merci thanks thank you beaucoup bien tres bon alors wait attendez ben bah hein id hm hmm hum mince zut tbh btw ok um erm ugh pf pff nah whatever well then ah oh euh je j i d would like want veux
  voudrais prefere prefer choisis prends un une le la l a an the en fait finalement actually it c est s ca that
  souhaite choose etre my pour for me moi bonjour hello hi non no oui yes ok
about_notes: >-
  cette this oublie oubliez oublier finalement actually efface effacez effacer supprime supprimez supprimer retirez forget delete remove erase clear
  note notes preference preferences prefere prefer dit said told savez know everything toutes tous cela ceci what can
  could pouvez peux viens just dire avez have moi concernant propos memoire memory infos informations retenu

# Sure signs of a language, and words that are none although only one language's examples use them.
fr: >-
  le la les un une des du de je tu il elle est sont et oui non merci tout tous toutes deux trois quatre cinq celui celle
  premier premiere deuxieme troisieme dernier derniere aussi seul seule seulement pardon plutot accord avoir
en: the i my is are it and yes both all one two three four five first third last everything also too only sorry sure
international: >-
  ok okay no on me an as or super cool stop top email mail sms cmd fr second six lol bye service code question
  article option point client contact message possible robot bot agent information note notes double
# With a preference's subjects, all that a sentence may hold to be kept as a note without asking.
preference_words: >-
  i we m d am are is s be being been get getting me my our us you your a an the to by at in on with from of for not dont do no
  never ever always only usually normally generally much really very now future going forward these days more any anymore instead rather than over
  prefer preferred would want like use choose collect stop can leave left send sent write reply answer reached have receive please thanks thank
  btw actually also too just orders everything all pick up collection point points shop office work door porch letterbox post method way language messages updates plastic free minimal without
  afternoon afternoons weekends weekdays mondays tuesdays wednesdays thursdays fridays saturdays sundays monday tuesday wednesday thursday friday
  saturday sunday after before pm during day rarely away out wear take size shoe shoes dress usual uk xs l xl xxl small medium large
  vegetarian vegan left handed pronouns he him she her they them
  je j nous moi mes mon ma vous tu on qu que ne n pas plus jamais toujours uniquement seulement desormais dorenavant avenir general habituellement
  maintenant prefere preferons prefererais aime mieux souhaite veux prends fais suis est c etre recevoir pouvez peux plutot lieu svp merci il plait
  par en au aux chez de du des le la les un une dans sans pour avant apres midi bureau travail maison magasin boite lettres commandes plastique
  laissez laisser deposez deposer envoyez envoyer ecrivez ecrire prevenez prevenir prevenu prevenue repondez reponde semaine journee rarement
  lundi mardi mercredi jeudi vendredi samedi dimanche porte chausse taille pointure habituelle vouvoyer vouvoyez vegetarien vegetarienne vegane gaucher gauchere
not_names: back now asap please later today tomorrow on at when svp vite demain au sur des monday tuesday wednesday thursday friday
auxiliaries: can could will do does did may possible pouvez pourriez peux puis peut aimerais
