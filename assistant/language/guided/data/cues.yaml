# Regular expressions for whole words of normalized text: lower case, no accents, and a space for each
# apostrophe or hyphen. Those named about_* are also features of the intent classifier.

# Reasons for a return
damaged:
  - casse[er]?s?|brise[er]?s?|abime[er]?s?|endommage\w*|fele\w*|fissur\w+|fendue?s?|ebreche\w*|rayee?s?|rayures?
  - dechire\w*|ecrase\w*|cabosse\w*|enfonce\w*|defonce\w*|explosee?s?|eclat(?:ee?)?s?|tordue?s?|trouee?s?|tachee?s?|trous?
  - fichue?s?|trempee?s?|mouillee?s?|(?:pris|recu) un (?:choc|coup)|deformee?s?|soaked|squashed|scuff\w*|warped
  - en (?:\w+ )?(?:morceaux|miettes)|manque un (?:morceau|bout)|mauvais etat|pete\w*|foutue?s?|deteriore\w*
  - broken?(?! down)|damaged?|crack(?:ed|s)?|smashed|shattered|chip(?:ped)?|scratch\w*(?! (?:that|my) order)|torn|ripped|crushed|dent(?:ed)?|bent
  - stain(?:ed|s)?|in (?:a \w+ )?(?:pieces|bits)|snapped|busted|destroyed|ruined|holes?
  - accrocs?|arrachee?s?|fondue?s?|percee?s?|eventree?s?|pliee?s?|gondolee?s?|griffee?s?|rouillee?s?|renversee?s?|(?:a|ont) (?:coule|fui)
  - melted|split|burst|punctured|snag\w*|frayed|rust[ye]d?|creased|mangled|spil(?:led|t)|a (?:tear|rip)
defective:
  - perimee?s?|moisie?s?|moisissures?|pourrie?s?|rances?|avariee?s?|decollee?s?|deteint|bloquee?s?(?! (?:a|au|en|chez|depuis|dans) )
  - (?:is|are|was|were|already|arrived) (?:expired|stale)|out of date|mou?ldy?|rotten|rancid|gone (?:off(?! the idea)|bad)|(?:come|came|coming|fell) (?:undone|off|loose|unstitched)
  - (?:avanc|roul|ouvr|affich|appair|sonn|aspir|gonfl|vol)(?:e|ent) (?:pas|plus)|not (?:pair|boot|sync|move|spin|inflate|hold (?:a |its )?charge)
  - defectu\w+|defauts?|en panne|hs|hors service|dysfonction\w*|fuit|fuient|(?<!anti )fuite|gresille\w*|surchauffe|decousue?s?
  - (?:march|fonctionn|allum|charg|demarr|chauff|ferm|connect|tourn|repond)\w* (?:toujours |meme |deja )?(?:pas|plus|mal|jamais)
  - (?:jamais|cesse de|arrete de) (?:march|fonctionn)\w+|s (?:eteint|arrete)|clignote|tient (?:pas|plus) la charge|aucun son
  - bancale?s?|wobbl\w+|coincee?s?|inutilisables?|retreci\w*|s ecaille|unusable|jammed|shr[au]nk|peeling|broken? down
  - defect\w*|faulty|malfunction\w*|dead|died|leak(?:s|ed|ing|y)?(?! proof)|flicker\w*|overheat\w*|no sound|(?:fell|falling|came) apart
  - (?:not|never|no longer|stopped|stops|quit) (?:even |really )?(?:work|charg|start|function|heat|connect|clos)\w*
  - not (?:even )?(?:(?:turn|switch)\w* on|(?:power|light)\w* (?:on|up))|keeps (?:turning|switching|cutting|shutting)
wrong_item:
  - mauvaise?s? (?:article|produit|couleur|taille|modele|reference|pointure|colis|commande)s?|recu (?:le|la|les) mauvaise?s?
  - pas (?:le bon|la bonne|les bon(?:ne)?s)|pas (?:du tout )?(?:ce|celui|celle) que j (?:ai|avais) commande\w*
  - erreur (?:d article|de (?:produit|couleur|taille|modele|reference|preparation))|vous (?:vous )?etes trompes?
  - pas (?:la|le) (?:couleur|taille|modele|pointure)|not the (?:right|colou?r|size|model)
  - au lieu d[eu]?s?|a la place d[eu]?s?|non conforme|pas conforme|correspond pas|recu (?:un|une) autre|recu autre chose
  - '(?<!something )(?<!s )(?<!is )(?<!went )(?<!nothing )(?<!ordered the )(?<!picked the )wrong(?! with| order number| number)(?: colou?r| size| model| one| thing| flavou?r| version)?|incorrect'
  - instead of(?! a refund)|not (?:what|the one) i (?:ordered|asked for)|not as described|not match|(?:got|received|sent me) (?:a )?different
  - (?:recu|got|received|sent me) (?:du|une?|en|an?|size|la taille) (?:xs|m|x+l|small|medium|large)(?= *$)
missing:
  - manque(?:nt)?|manquait|manquante?s?|incomplete?|absente?s? du|pas dans (?:le|mon) (?:colis|carton|paquet)|(?:colis|carton) (?:etait |est )?vide
  - vous avez oublie (?:un|une|le|la|les|de mettre)|(?:y|n y) (?:etait|etaient) pas|(?:was|were) not in (?:it|there)|(?:avait|a) pas (?:le|la|les|l) \w+ dans (?:le|mon) (?:colis|carton|paquet)|you forgot (?:an?|the|to (?:put|include|pack|send))|(?:was|were) not there
  - missing|not in(?:side)? (?:the|my) (?:box|parcel|package)|not included|left out(?! in| all| on)|(?:box|parcel|package) was empty
  - (?:no|pas de|pas d|aucune?) (?!damage|problem|souci|rien)(?:\w+ ){1,3}(?:in(?:side)? (?:the|my) (?:box|parcel|package)|dans (?:le|mon) (?:colis|carton|paquet))
  - (?:one|two|three|\d+) (?:\w+ )?short|short by|(?:de|en) moins
# What follows these is what did come, and not what is missing.
shortfall:
  - (?:recu|eu|livre|envoye|mis|trouve|compte|contient|contenait) (?:que(?! (?:je?|vous|le colis) )|qu(?! (?:ils?|elles?|on) )|seulement|juste)|seulement (?:recu|eu)|n (?:y )?(?:en )?(?:a|ai|avait) (?:que|qu)|y (?:en )?(?:a|avait) (?:que|qu|seulement)
  - 'only (?:got|received?|sent|had|contain\w*|found|delivered|have|count\w*)|(?:got|received?|were|was|there (?:are|is|s)|sent(?: me)?|contain\w*|had|found) (?:only|just)'
  - (?:only|just|seule?s?|seulement) (?:(?!when |if |whether |quand |si )\w+ ){1,5}(?:came|arrived|turned up|showed up|delivered|in the (?:box|parcel|package)|arrivee?s?|livree?s?|dans le (?:colis|carton))
out_of:
  - (?:sur|of|des|de(?= mes)) (?:the |my |les |mes )?(?:\d+|two|three|four|five|six|seven|eight|nine|ten|twelve|deux|trois|quatre|cinq|sept|huit|dix|douze)
before_a_size:
  - (?:size|taille|pointure|uk|(?:for|to|in|need|want|get|have|me|is) an?|(?:contre|pour|faut|faudrait) (?:une?|le|du))$
a_size:
  - taille|pointure|size|(?:du|en|an?|uk|eu) \d+
a_moment:
  - today|yesterday|now|ago|this (?:morning|week)|last \w+|\w+day|hier|aujourdhui|ce matin|maintenant|lundi|mardi|mercredi|jeudi|vendredi|samedi
got:
  - recu|eu|livre\w*|envoye\w*|arrive\w*|y (?:en )?(?:a|avait)|contenait|contient|got|received?|came|sent|delivered|there (?:are|were|is|was)|contain\w*|box (?:has|had)
expected:
  - commande\w*(?! \d{3})|paye\w*|achete\w*|facture\w*|pris|devai\w+|ordered|paid|bought|charged|billed|should (?:be|have)|supposed to
vague_count:
  - some(?! reason)|several|a few|most|half|plusieurs|certaine?s|quelques|moitie|plupart|au moins|at least|peut etre|maybe|environ|or so|presque|almost|nearly
  - (?:\d{1,2}|one|two|three|four|une?|deux|trois|quatre) (?:ou|or|voire|to) (?:\d{1,2}|two|three|four|five|deux|trois|quatre|cinq)|(?:about|around) (?:\d{1,2}|two|three|four|five)(?! (?:days?|weeks?|months?|hours?))
  - all but|(?:not|pas) (?:all|tou(?:te)?s)
one_more:
  - another|(?:une?|deux|\d+) autres?|the (?:other|others|rest)|l autre|les autres|le reste|a (?:second|third)|une? (?:deuxieme|troisieme|seconde?)
  - (?<!on the )(?<!since the )(?:\d+ ?(?:eme|ieme)|\d+(?:e|nde?|rd|th)|\w+ieme|(?:four|fif|six|seven|eigh|nin|ten)th)(?! (?:fois|time|jour|day|semaine|week|etage|floor|of [jfmasond]))
  - (?<=\w )de plus(?! en plus)|encore (?:une?|deux|trois|\d+)(?! fois)|(?:one|two|three|\d+) more|supplementaires?|additional|a further|plus (?:une?|one|\d+)
changed_mind:
  - (?:me )?serre(?:nt)? trop|rentre pas dedans|taille(?:nt)? (?:trop )?(?:petit|grand)|nage dedans
  - change\w* d avis|retract\w+|(?:plait|plaisent|convient|conviennent|vont) (?:finalement |vraiment )?(?:pas|plus)|me va pas
  - veux plus|plus besoin|(?:aime|aimons) pas|trop (?:grand|petit|serre|large|long|court|etroit|ample|gros)\w*|par erreur|me suis trompee?|en double
  - changed? (?:of |my |our )?(?:mind|heart)|(?:not|no longer) (?:really )?(?:like|want|need|fit|suit)s?(?! a refund| to| store)
  - moches?|ugly|hate (?:it|them|the)|not (?:my style|for me)|pas a mon gout|(?:veux|souhaite|vais|compte) pas (?:le |la |les )?garder|not (?:want|going) to keep
  - to (?:big|small|tight)(?= *[.,!]| *$| for)|too (?:big|small|large|tight|long|short|loose|narrow|wide|baggy)|by mistake|(?:ordered|picked) the wrong|unwanted|withdrawal
  - withdraw\w* from|renonc\w+ (?:au contrat|a (?:\w+ )?(?:commande|achat|contrat))
withdraws:
  - (?:je|nous) (?:\w+ ){0,2}(?:retract\w+|renonc\w+ (?:au contrat|a (?:\w+ )?(?:commande|achat|contrat)))|(?:exerce\w*|notifie\w*|valoir) (?:\w+ ){0,5}retractation
  - (?:i|we) (?:\w+ ){0,3}withdraw(?:ing)? from|(?:exercis\w+|use|using) (?:\w+ ){0,2}right (?:of withdrawal|to withdraw)
withdrew:
  - ai (?:deja )?(?:exerce|notifie)|suis (?:deja )?retractee?|exercised
follows_a_return:
  - ret (?:\w{4} ){3}\w{4}
  - (?:avez vous|vous avez|avez) (?:bien |deja )?(?:recu|receptionne) (?:mon|mes|le|les|l) (?:colis|paquet|envoi|retour|articles?)
  - (?:did|have|do) you (?:\w+ )?(?:get|got|received?) (?:my|the) (?:parcel|package|box|return|items?)
  - (?:ou en est|nouvelles de|suite a|status of|update on|news of|about) (?:ma|my) (?:retractation|withdrawal)
  - code (?:de mon |de l |d )?avoir|(?:my|the) (?:store )?credit code|where is my (?:store )?credit|ou est mon avoir
  - (?:quelle adresse|ou) (?:\w+ ){0,3}renvo\w+|adresse de retour|return address|(?:where|what address) (?:do|should) i (?:send|post|ship)

# What a clause says about its goods
trouble:
  - (?:un|petit|gros) (?:souci|probleme|pb) (?:avec|sur)|(?:an?|some|having) (?:problem|issue|trouble) with
supposition:
  - (?:si|s ils?)(?! (?:possible|je (?:peux|pouvais)|vous pou\w+|c est possible|bien))|au cas ou|en cas d|en cas de|supposons|imaginons|admettons
  - if(?! (?:possible|i (?:can|could)|you (?:can|could|look|see|check|do not|must)))|in case|suppos(?:e|ing)|should (?:it|the|my|an)|imagine|let s say|what happens when|policy
denial:
  - '(?:pas|not|rien|aucune?|nothings?|never|sans|ni|jamais|neither|nor|none)(?: (?:du tout|ete|been|really|vraiment|de|d|is|was|est|n|at all|actually))* $'
  - ^(?:ni|neither|none of|aucune? de[s]?)
not_that_one:
  - (?:pas|not) (?:le|la|les|l|mon|ma|mes|the|my) (?:\w+ ){1,3}(?:qui|that|which)
excluded:
  - intacte?s?|impeccables?|nickel|parfaite?s?|(?:va|vont|marche|fonctionne) (?:tres )?bien|(?:bon|parfait) etat|n (?:a|ont) rien
  - (?:est|sont|is|are|was|were|s) (?:tres |very |just )?(?:ok|okay|bien|good|great|lovely)|fine|perfect|undamaged|unharmed|no damage|survived|nothing wrong|no (?:problem|issue)s? with|(?:aucun|pas de) (?:probleme|souci) (?:avec|pour|sur)
  - garder?|conserver?|keep(?:ing)?|^sauf|^except|^a part|^apart from
  - ^(?:non |no )?(?:ce n est |c est |c etait |it s |it is |it was )?(?:pas|not) (?:le|la|les|l|the|my|\d+|deux|two|trois|three)
give_back:
  - retourner|renvoyer|rendre|echanger|(?:to|i|please|can|could) return|returning|send\w* (?:\w+ ){0,4}back
  - to exchange|^return(?= the| my| both| all| everything| one| two| \d )|je (?:vous )?(?:le |la |les )?(?:renvoie|retourne|rends)|i (?:ll |will )return|faire (?:un|le) retour|(?:make|do|start) a return
purchase:
  - (?:ai|avais|avons|a) (?:bien )?(?:commande|achete|pris|recu|paye)\w*|factures?(?= \d)|paid for|(?:charged|billed) (?:me )?for|ordered|bought|purchased|received
  - contenait|contained
no_return:
  - (?:never|not) (?:ask\w*|request\w*|want\w*|need) (?:for |to (?:make|do|start) )?(?:a|any|this|the) return|not (?:want to )?return(?:ing)? anything|nothing to (?:return|send back)|no returns?(?! label)|no need (?:to|for a) return|(?:will not|not going to) (?:return|send \w+ back)
  - (?:pas|jamais) (?:demande|voulu|besoin) (?:de |d un |un |a )?(?:faire (?:de|un) )?(?:retour\w*|renvoyer)|^pas de retour$|ne (?:le |la |les )?(?:renvoie|retourne|rends) (?:pas|plus|rien)
  - (?:not|no) (?:want|wish|need|trying|looking|asking) to (?:return|send (?:\w+ )?back)|(?:am|m) not returning|not (?:a|about a) return
  - (?:veux|souhaite|compte|voudrais) (?:pas|rien) (?:\w+ ){0,2}(?:retour\w*|renvoyer|rendre)|rien a (?:retourner|renvoyer)|pas (?:pour )?un retour
  - (?:not|no) (?:want|need) (?:a|any) refund|(?:veux pas|pas besoin|demande pas) de remboursement
no_person:
  - (?:^|(?<=please )|(?<=, ))(?:do not|never|no need to) (?:\w+ ){1,5}(?:human|person|agent|advis[eo]r|colleague|manager|someone|anyone)
  - (?:passez|transferez|mettez|envoyez|renvoyez) (?:surtout )?pas (?:\w+ ){0,4}(?:conseill\w+|humain|quelqu un)|sans (?:passer par |parler a )(?:une? )?(?:conseill\w+|humain)
  - (?:not|no) (?:want|need|wish) (?:to (?:talk|speak) (?:to|with) )?(?:an? |the )?(?:person|human|agent|advis[eo]r|anyone|someone|manager)
  - '(?:veux pas|pas besoin|inutile)(?: de| d)? (?:parler a |me passer )?(?:une? )?(?:conseill\w+|humain|quelqu un|agent|responsable)'
not_the_subject:
  - (?:not|nothing) (?:\w+ )?(?:about|to do with) (?:an?|any|the|this|that|my) (?:order|return|parcel)|not (?:my question|what i (?:asked|meant))
  - (?:parle|s agit) pas d(?:e|u)? (?:une? |cette |ma |la )?(?:commande|retour|colis|ca)|pas ma question|rien a voir
no_fault:
  - (?:rien n est|rien de|nothing (?:is |s )?|not|pas) ?(?:casse|abime|broken|damaged|wrong|defectu|faulty)\w*
wants_to_know:
  - savoir|me demand\w+|une question|to know|wonder\w*|a question|to ask
never_came:
  - (?:pas|jamais) (?:encore |ete )?(?:recu|arrive\w*|livre\w*)|(?:not|never) (?:yet |been )?(?:received?|arrived?|got|get|came|come|delivered|(?:turned|show[ne]d?) up)
asks_where:
  - ou (?:ils?|elles?|ca) (?:en )?(?:est|sont)(?= ?[.,?!]|$| et )|where (?:it has|they have) got to
  - where (?:is |are )?my|ou (?:est|sont) m(?:on|a|es)|where (?:my|the) \w+ (?:is|are)
  - when (?:will |does |is |are |do )?my (?:\w+ ){1,3}(?:arriv\w+|com(?:es?|ing)|gets? here|be (?:here|delivered)|ships?|due)|quand (?:\w+ ){0,3}(?:arriv\w+|recev\w+|recois) m(?:on|a|es)|quand m(?:on|a|es) (?:\w+ ){1,3}arriv\w+|m(?:on|a|es) (?:\w+ ){1,3}arriv\w+ quand
exception:
  - sauf|except|a part|apart from
packaging:
  - cartons?|emballage|colis|boite|paquet|box|packaging|parcel|package|wrapping
all_is_well:
  - (?:tout|contenu|articles?|produits?|interieur) (?:\w+ ){0,2}(?:bien|intacte?s?|ok|nickel|impeccables?|parfaite?s?|bon etat)
  - rien (?:n est |n a ete |de |d )(?:casse|abime|grave)|nothing (?:\w+ ){0,2}(?:broken?|damaged)|no harm
  - (?:everything|all|contents?|items?|inside) (?:\w+ ){0,3}(?:fine|ok|okay|good|intact|well|perfect|undamaged)
  - (?:but|mais) (?:\w+ ){1,4}(?:(?:is|are|s) (?:fine|ok|okay|intact)|(?:va|vont) bien|n (?:a|ont) rien|intacte?s?)
admission:
  - (?<!pas )(?<!pas de )ma faute|(?<!not )my (?:own )?fault
accident:
  - j ai (?:\w+ )?(?<!pas )(?<!jamais )(?<!rien )(?:(?:fait|laisse) tomber|renverse|marche dessus|casse(?! le sce))
  - je (?:l|les) ai (?:faite?s? tomber|laissee?s? tomber|cassee?s?|dechiree?s?|abimee?s?)|m a (?:echappe|glisse) des mains
  - (?:mon|ma) (?:fils|fille|chat|chien|enfant|mari|femme|bebe) (?:l |les )?a (?:casse|faite? tomber|dechire|renverse|mordu|mache|abime)\w*
  - (?:i|we) (?:ve |have |accidentally |just )*(?:dropped(?! (?:\w+ ){0,2}off| you)|broke(?! the seal)|knocked|spil(?:led|t)|smashed|(?:sat|stepped) on)
  - my (?:son|daughter|cat|dog|kids?|child|toddler|husband|wife|puppy) (?:has |accidentally )*(?:dropped|broke|knocked|chewed|spil(?:led|t)|tore|ripped)
redirection:
  - (?:send|ship|deliver|redirect)\w* (?:\w+ ){0,5}to (?:my|our|another|a different|a new|the) (?:\w+ )?(?:office|work|address|home|house|neighbou?r|parents|locker)
  - (?:envoye[rz]|livre[rz]|expedie[rz]) (?:\w+ ){0,5}(?:(?:a|au) (?:mon |ma |une autre )?(?:bureau|travail|(?:nouvelle )?adresse)|chez m(?:a|on|es))
points_to_order:
  - (?:one|order) (?:with|that (?:has|had)|containing|where|for)|(?:celle|commande) (?:avec|du|des|de la|de l|ou|qui contient|contenant)
set_of_several:
  - (?:lot|set|pack|coffret|boite|box|service) (?:de|of) \d+|\d+ (?:pack|pieces?|pcs)
another_unit:
  - (?:une?|deux|\d+) (?:autres?|deuxieme|seconde?|troisieme)(?! (?:commande|fois|couleur|taille|modele|article)| svp|\W*$)|de plus(?! \w)|encore une?(?! fois)
  - (?<!send )(?<!me )(?<!want )(?<!like )(?<!get )(?:another(?! order| colou?r| size)|a (?:second|third)(?! time))|(?:one|two|\d+) more(?! time| thing)
same_unit:
  - ^non?|(?<!pas l[ae] )meme|(?<!not the )same|pas une? autre|not another
affirmation:
  - ^(?:oui|yes)|une? autre|another|nouve(?:au|l|lle)|new|differente?|pas l[ae] meme|not the same
service:
  - service client|sav|customer service|standard|site|page|lien|appli\w*|code|promo|coupon|mot de passe|suivi|paiement|compte|connexion|facture|adresse|numero de
  - website|link|app|password|tracking|payment|checkout|account|login|invoice|address|english|anglais|chat|chatbot
  - cancel\w* (?:button|option)|bouton (?:d |pour )?annul\w+
lost_parcel:
  - (?:parcel|package|order|delivery) (?:is |has |went |s )(?:gone |still )?missing|missing (?:parcel|package)|colis (?:est )?manquant
  - (?:colis|paquet|commande|livraison|retour|remboursement) (?:est |reste |semble |toujours |encore )*(?:bloque|coince)e?s?
  - manque (?:toujours |encore )?(?:un|mon|le) (?:colis|remboursement)|(?:refund|money) (?:is |s )?(?:still )?missing|missing refund
instead_of:
  - au lieu|a la place|instead of
everything:
  - '^(?:non |oui |no |yes )?(?:tout|tous|toutes|all)(?: svp| please| merci)?$|tout (?:est|etait|a ete|renvoyer|retourner|rendre|le contenu|le colis)'
  - (?:retourner?|renvoyer|renvoie|rendre|rends) (?:le )?tout|toute (?:la|ma) commande|tous (?:les|mes) (?:articles|produits)|commande (?:entiere|complete)|totalite|integralite
  - everything|(?:whole|entire|full) (?:order|lot|thing)|all (?:of )?(?:the |my )?(?:items|products|them|it)|(?:it|them) all
both:
  - les (?:deux|2)|both
addition:
  - aussi|egalement|en plus|r?ajoute[rz]?|^et|also|too(?! \w)|as well|add|^and
correction:
  - en fait|pardon|plutot|finalement|trompee?|erreur|^non|oups|je voulais dire|seulement|juste|pas
  - actually|sorry|i meant?|rather|mistake|^no|oops|wait|make (?:it|that)|only|just|not

# Kinds of sentence
opens_a_question:
  - ^(?:(?:hi|hello|hey|and|also|ok|btw|by the way|sorry|wait|bonjour|et|au fait|sinon|pardon) (?:, )?)*(?:how|what|when|which|who|why|where|(?:do|does|can|could|will|is|are) (?:you|i|we|it|there|this|the|they|returns)|est ce|comment|combien|quel(?:le)?s?|quand|pourquoi|puis je|peut on|faut il|c est quoi|\w+ez vous)
asks_to_have:
  - (?:can|could|may) (?:i|we) (?:get|have)|(?:can|could|would) you (?:send|refund|replace|give)|instead|rather|(?:puis je|je peux) (?:avoir|etre)|pouvez vous (?:me|m|le|la)|plutot
follows_on:
  - ^(?:et|and|what about|how about|pareil|same)
states_a_fact:
  - (?<!^)(?<!, )(?:is|are|s)(?! it| this| there)|was|were|has|arrived|came|got|received|stopped|not|my
  - est(?! ce| il| elle)|sont(?! ils| elles)|etaient|etait|arrive\w*|recu|pas|plus|manque|m(?:on|a|es)
other_ones:
  - (?<!this )(?<!that )(?<!keep )(?<!keeping )ones?|the others?|celles?|ceux|celui|les autres|l autre
demands_a_person:
  - (?<!not )(?:get me|give me|find me|put me through to|yes) (?:an? )?(?:real )?(?:human|person|someone|somebody|manager|advis[eo]r|agent)(?= *$| [,.!]| now| please)|(?:passez moi|donnez moi|oui) (?:une? )?(?:vraie? )?(?:humain|quelqu un|conseill\w+|responsable)(?= *$| [,.!]| svp| vite)
  - (?:transmettez|remontez|faites (?:remonter|suivre)|(?:merci de|pouvez vous|veuillez) (?:transmettre|faire remonter)) (?:bien |donc )?(?:ma|mon|cette|la|le) (?:plainte|reclamation|demande|dossier|message)|(?<!not )(?<!will )(?<!ll )(?<!to )(?:escalate|forward|pass on) (?:my|this|the) (?:complaint|case|request)|(?<!not )pass (?:my|this|the) (?:complaint|case|request) (?:on|to)
  - (?<!not )(?:(?:want|like|need|wish) to|let me|(?:can|could|may) i) (?:speak|talk) (?:to|with) (?:an? |the |your |some )?(?:real |actual |live )?(?:human|person|someone|somebody|manager|supervisor|advis[eo]r|agent)
  - (?:veux|voudrais|souhaite|exige de|aimerais|puis je) parler (?:a|au|avec) (?:une? |votre )?(?:vraie? )?(?:humain|personne|quelqu un|conseill\w+|responsable)
demands_a_refund:
  - remboursez|refund me|(?:want|like|veux|voudrais|exige) (?:a |un |etre |my )?(?:refund|rembours\w+|money back)
was_promised:
  - promis\w*|agreed|meant to|supposed to|you said|deviez|aviez dit|still|toujours
threat:
  - (?:if|unless|otherwise|or) (?:\w+ |, ){0,12}(?:i|we) (?:will|ll|shall|am going to|m going to) (?:\w+ ){0,3}(?:cancel\w*|refund|dispute)
  - (?:si|s ils?|sinon|sans quoi|faute de quoi) (?:\w+ |, ){0,12}(?:j annule(?:rai)?|je demanderai|je (?:vais|devrai) annuler)
another_time:
  - last time|in the past|previous (?:order|purchase)|(?:another|other) (?:shop|store|site)s?|my old|from you before
  - (?:derniere|precedente) fois|par le passe|commande precedente|autre (?:site|boutique|magasin)|experience ailleurs|m(?:on|a) (?:vie(?:ux|il|ille)|ancien(?:ne)?)
wants:
  - j attends|simpler|plus simple|want|need|like|demand|expect|get me|give me|please|veux|voudrais|souhaite\w*|exige|aimerais|besoin|faut|svp|merci de
has_come:
  - (?:finally|eventually) (?:came|arrived|got here|turned up|received)|enfin (?:arrive\w*|recu|livre\w*)|fini par arriver
  - delivery was (?:very )?(?:quick|fast|fine|on time)|livraison (?:a ete |etait )?(?:tres )?rapide
contrast:
  - ^(?:but|however|sadly|unfortunately|mais|helas|malheureusement|or|cependant|pourtant|par contre)
no_answer:
  - (?:no ?one|nobody|never|not) (?:\w+ )?(?:answer|repl|respon|pick)\w*|no (?:answer|reply|response)|(?:repond|decroche)\w* (?:pas|jamais)|personne ne|(?:pas de|aucune|sans) reponse
what_if:
  - (?:what|and) if|what happens|if i|in case|suppos\w+|si (?:je|j|jamais|mon|ma|mes|le|la|un|une)|que se passe|au cas ou|en cas d\w?
own_goods:
  - (?:my|mon|ma|mes) (?!money|mind|rights?|droits?|argent|avis)\w+|i (?:bought|ordered|received)|j ai (?:achete|commande|recu)
asks_in_passing:  # A question typed with no mark, and not opened as one.
  - combien|c (?:est )?quoi|on (?:peut|fait quoi|fait comment)|possible d\w?|(?:can|could) i|how (?:long|many|much)
in_general:  # The rule is asked for, of anyone's order.
  - usually|normally|typically|generally|in general|on average|standard|policy|do (?:you|u)|can (?:you|u) (?:deliver|ship|post)|an? (?:order|parcel|package|refund|return|delivery)|orders|parcels|refunds|returns|deliveries|things
  - how (?:long|many \w+ ?\w*|quick\w*|fast|soon) (?:do|does|is|are|for|to|after)|(?:delivery|shipping|refund|processing|lead) times?
  - en general|generalement|habituel\w*|d habitude|normalement|en moyenne|moyens?|politique|delais?|on (?:peut|a|est|doit|recoit|recupere)|peut on|faut|possible|vous (?:livrez|expediez|remboursez)|(?:livrez|expediez|remboursez) vous
  - une? (?:commande|colis|remboursement|retour|livraison)|(?:les|vos) (?:commandes|colis|remboursements|retours|livraisons)|c (?:est )?long|prend|met combien
this_case:
  - (?:this|that|cette|ce|cet) (?:order|parcel|package|refund|commande|colis|remboursement)|mine|status|statut|news|nouvelles|update|promised|promis\w*|yesterday|hier
  - (?:have|has|did) (?:you|it|the)|(?:i|we) (?:sent|returned|paid|placed|cancelled)|j ai|avez|a ete|a t (?:il|elle) ete|depasse\w*|tracking (?:number|link)|(?:numero|lien) de suivi
own_case:
  - do i (?:still )?have|(?:can|am) i|ai je|j ai|puis je|je peux|suis je|me reste|too late|trop tard
i_said:
  - (?:did|have|had) i|i (?:\w+ )?(?:said|told|wrote|mentioned|asked|gave)|j (?:ai|avais)|(?:ai|avais) je|je (?:vous|t) (?:ai|avais)

# Order numbers. These match folded text just before, or from the start of, a number.
before_order_number:
  - '(?<!ai )(?<!avais )(?<!avons )(?<!to )(?:com+[ae]nde|cmd|cde|order|ref|reference|n ?[°o]|num|numero|number|nr)\.?(?: (?:est|is|was|c''est)(?: l[ae])?)?[\s:#]*$'
before_corrected_number:
  - "(?:c'est|c'etait|plutot|pardon|dire|it's|it is|it was|meant?|actually|sorry)[ ,]*(?:la |le )?$"
before_other_number:
  - (?:pas|not|au lieu de|instead of) (?:la |le |the )?(?:commande |order )?$
  - '(?:suivi|tracking|tel|telephone|phone|postal|postcode|zip)(?: number| code| no)?(?: est| is)?(?: le)?[\s:]*$'
  - '(?:•|carte|card|ending(?: in| with)?|(?:finissant|terminant|finit|termine) par)[\s:-]*$'
before_house_number:
  - '(?:at|au|du|house|flat|apartment|appart\w*|door|porte|building|batiment|room|street|rue|voisine?|neighbou?r)(?: in)? (?:(?:number|numero|num|nr|n ?[°o])\.? ?)?#?$'
before_price_or_year:
  - (?:[€$£]|eur|paye|paid|coute|cost|costs|worth|taille|size|modele|model) ?$
  - (?:janvier|fevrier|mars|avril|mai|juin|juillet|aout|septembre|octobre|novembre|decembre|noel|en) $
  - '(?:january|february|march|april|may|june|july|august|september|october|november|december|christmas)(?: \d\d?(?:st|nd|rd|th)?,?)? $'
measure:
  - ^\d+ ?(?:[€$£%]|(?:e|eur|euros?|balles|dollars?|pounds?|usd|gbp|chf|[cm]m|[cm]l|k?g|w|h\d*|go|gb|x|er|eme|st|nd|rd|th)(?!\w))
  - ^\d+ (?:jours?|semaines?|mois|ans?|fois|heures?|days?|weeks?|months?|years?|times|hours?|articles?|items?|pieces?|rue|avenue)
no_unit:
  - '[€$£%]|eur|euros?|balles|dollars?|pounds?|[cm]m|[cm]l|k?g|h|jours?|semaines?|mois|ans?|fois|heures?|minutes?|days?|weeks?|months?|years?|times|hours?'
  - janvier|fevrier|mars|avril|mai|juin|juillet|aout|septembre|octobre|novembre|decembre|january|february|march|april|june|july|august|september|october|november|december|e?mails?|messages?|appels?|pieces?|morceaux|endroits?|places
latest_order:
  - derniere commande|dernier (?:achat|colis)|plus recente?|(?:last|latest|newest) (?:order|purchase|parcel)
  - most recent|latest
all_orders:
  - (?:all|each|every one|both) (?:of )?(?:my|the|our) (?:\w+ )?(?:orders|parcels|packages|deliveries|purchases)
  - (?<!of )(?:my|our) (?:orders|parcels|packages|deliveries)|(?:every|each|all|both) orders?
  - (?<!une de )(?<!un de )(?:mes|nos|toutes les|tous les) (?:\w+ )?(?:commandes|colis|livraisons|achats)|chaque commande
other_order:
  - autre (?:commande|colis)|l autre|(?:other|another) (?:order|one|parcel|package)
not_received:
  - (?:pas|rien|jamais) (?:encore )?(?:recu|arrive\w*|livre\w*)|retard|perdu|vole
  - (?:not|never) (?:yet |been )?(?:received|arrived|got|came|here|delivered)|late|lost|stolen|nothing

# Matters that only staff can settle
says_delivered:
  - (?:ete|est) livree?s? a (?:la|une) mauvaise adresse
  - (?:says?|said|saying|shows?|showing|marked|claims?|states?|listed|according to|apparently|supposedly|told) (?:\w+ |[,:] ){0,6}(?<!not )(?<!be )(?:delivered|left (?:it )?(?:at|in|with|on)|signed for)
  - (?:indique\w*|dit|disent|marque\w*|affiche\w*|notee?|ecrit|declare\w*|soi disant|selon|d apres|apparemment|statut|pretend\w*|comme) (?:\w+ |[,:] ){0,6}(?<!pas )(?<!sera )(?:livree?s?|distribuee?s?|deposee?s?|remise?)
  - (?:delivered|livree?) (?:\w+ |, |\? ){0,3}(?:but|mais|to the wrong|chez (?:quelqu un|un voisin)|a (?:la|une) mauvaise)(?= (?:\w+ ){0,4}(?:not|no|never|nothing|rien|pas|jamais|address|house|adresse|d autre))
  - (?:left|dropped) (?:it )?(?:with|at) (?:an?|my|the) (?:neighbou?r|door|porch|reception)|(?:depose|laisse|remis)e? (?:chez|devant|a) (?:un |une |le |la |mon |ma )?(?:voisine?|porte|gardien\w*)
  - (?:says?|said|shows?) (?:it |that |they )*(?:came|arrived)
says_sent_back:
  - (?<!ai )(?<!avons )(?:retour|retournee?|renvoyee?|repart\w*) (?:a l |chez l |vers l )?(?:expediteur|envoyeur)|(?:colis|paquet) (?:\w+ ){0,2}est (?:deja )?reparti
  - (?<!i )(?<!have )return(?:ed|ing)? to (?:the )?sender|(?:parcel|package|order) (?:\w+ )?is being (?:sent back|returned)|(?:carrier|courier|post office) (?:has )?sent (?:it|my \w+) back
says_stuck:
  - (?:not|pas|plus) (?:\w+ )?(?:moved|moving|updated|bouge|avance|mis a jour)|(?:bouge|avance|evolue) (?:pas|plus)|stuck|bloquee?|coincee?
nowhere:
  - (?:j ai|y a) are  # The "r" that stands for "rien" is respelt as English.
  - it did not\W*$
  - (?:trouve|retrouve)\w* pas|can not find|n y est pas
  - none of them|no ?(?:one|body) (?:has|had|saw)|personne (?:ne l|n) a
  - rien(?! a (?:dire|signaler))|nothing|nowhere|no sign|no (?:parcel|package)|not (?:have|find|see|get|receive|there|with me)|never (?:had|saw)|(?:it|but it) (?:is|was|has) not|empty|wrong (?:house|address|door)|mauvaise adresse
  - (?:ai|a) pas (?:eu|vu)|l ai (?:\w+ )?(?:pas|jamais)|(?:pas de|aucun) (?:colis|paquet)|aucune trace|introuvable|pas (?:la|chez moi|dans ma boite)|vide|disparu|c est faux
money_short:
  - refund (?:is |was )(?:missing|lacking) (?:the|my|\d)|(?:manque\w*|missing) (?:\w+ ){0,5}(?:de|sur|dans|from|on|in) (?:mon|le|my|the) (?:remboursement|refund)
  - (?:rembours\w+|refund\w*|recredit\w+|credited|paid back|got back|debite\w*|preleve\w*|charged) (?:\w+ |, |[€$£] ){0,6}\d+(?:[.,]\d+)? (?:\w+ |, |[€$£] ){0,3}(?:au lieu|a la place|instead of|rather than|not|et non|et pas|sur|alors que|but|mais) (?:\w+ |[€$£] ){0,4}\d+(?:[.,]\d+)?
  - '(?:manque\w*|missing|short(?: by)?|owe me|me devez|reste) (?:encore |toujours |still |the |les |donc )*(?:[€$£] \d+(?:[.,]\d+)?|\d+[.,]\d\d(?! [cm]?[ml])|\d+(?:[.,]\d+)? (?:€|e|eur|euros?|centimes|cents|pounds|quid|balles))'
  - (?:[€$£] \d+(?:[.,]\d+)?|\d+[.,]\d\d|\d+ (?:€|eur|euros?|pounds|quid)) (?:€ |eur |euros? |is |are |still |qui )*(?:short|missing|less|de moins|en moins|manqu\w+)
  - (?:refund|remboursement|amount|montant) (?:\w+ ){0,4}(?:short|wrong|too (?:low|small|little)|less than|lower|incorrect|incomplete?|partiel|faux|errone|inferieur|pas (?:le bon|du bon|bon|complet|correct)|not (?:right|correct|complete|add up|match)|correspond pas)
  - (?:only|seulement) (?:been |got )?(?:refunded|rembourse)|rembourse (?:que|qu|seulement) (?:\d+|une partie|la moitie)|(?:refunded|paid back) (?:me )?(?:only|less|too little|the wrong)|partial refund
  - (?:not|never|pas|forgot to) (?:been |ete )?(?:refund(?:ed)?|rembourse) (?:me |moi |for |des |de |my |the |les |la |le )*(?:shipping|postage|delivery|frais|livraison|port|in full|full|totalite|tout)|(?:rest|reste) (?:of my|of the|de mon|du) (?:money|refund|argent|remboursement)
  - (?:refund|rembours\w+|pay|rendre|rendez) (?:me |moi )?(?:the|la) difference
  - '(?:why|how come|pourquoi|d ou (?:vien\w+|sort\w*)) (?:(?:only|just|is|it|its|did|do|i|get|got|am|getting|you|the|my|refund\w*|seulement|que|ce|ces|c|est|j|ai|je|n|recu|recois|vous|m|avez|le|les|un|de|mon|rembours\w+|[€$£]) ){0,7}\d+[.,]\d\d(?! [cm]?[ml])'
  - (?:why|how come|pourquoi) (?:\w+ ){0,5}(?:deduct\w*|t(?:ake|aken|ook) off|withh[eo]ld|deduit\w*|retenu\w*)|(?:how|comment) (?:\w+ ){0,4}(?:(?:refund|remboursement) (?:\w+ ){0,4}(?:calcul\w+|worked out)|calcule\w* (?:mon|ce) (?:remboursement|montant))
was_refunded:
  - rembourse|refunded|(?:my|the|mon|le|du) (?:refund|remboursement)
charged:
  - (?:avez|m a) pris
  - promo|discount|coupon|reduction|remise|full price|plein tarif
  - debite\w*|debits?|preleve\w*|prelevements?|charged|(?:a|this|extra|double|second|duplicate) (?:charge|payment)|overcharg\w+|billed|(?:took|taken) (?:\w+ ){0,2}(?:money|payment|twice)|(?:money|payment) (?:\w+ ){0,2}(?:taken|gone|left)|(?:paye|paid|facturee?) (?:twice|deux fois|2 fois|en double)
payment:
  - (?:charged|billed|debite\w*|preleve\w*|facturee?) (?:\w+ ){1,6}(?:never|not|jamais|pas) (?:made?|ordere?d?|placed?|bought|buy|commandee?|passee?|achetee?)
  - (?:debite\w*|preleve\w*|paye|facturee?|charged|billed|paid|taken|took|(?<=avez )pris|(?<=m a )pris) (?:\w+ ){0,4}(?:twice|two times|2 times|2x|double|deux fois|2 fois|en trop|too much|extra|more than|plus que|wrong amount)|overcharg\w+
  - (?:double|deux|2|two|duplicate) (?:debits?|prelevements?|paiements?|charge[sd]?|payments?)|(?:not|pas) (?:recogni[sz]e|reconnais) (?:\w+ )?(?:charge|payment)
  - (?:paiement|carte|cb|payment|card|paypal) (?:\w+ ){0,4}(?:refusee?|rejetee?|echoue\w*|bloquee?|passe pas|declined|rejected|fail\w+|not go(?:ing|ne)? through)|(?:arrive pas a|impossible de) (?:payer|regler)|can not pay
  - (?:debite\w*|preleve\w*|charged|money (?:\w+ )?taken) (?:\w+ |[,€$£] |\d+[.,]\d+ ){0,8}(?:pas|jamais|aucune?|sans|no|never|not) (?:\w+ ){0,4}(?:confirmation|(?<!ma )(?<!la )(?<!my )(?<!the )(?:commande|order))
  - (?:promo|discount|coupon|reduction|remise) (?:\w+ ){0,4}(?:not|pas|never) (?:\w+ )?(?:work\w*|appl\w+|march\w+|fonctionn\w+|pris\w*|deduite?|taken off)|(?:paid|paye) (?:the |le )?(?:full price|plein tarif|prix fort|plein pot)
invoice:
  - factures?(?! \d{1,2} )|invoices?|(?:vat|tax|a|my|the) receipt|justificatif|ticket de caisse|preuve d achat|proof of purchase
asks_for_invoice:
  - (?:need|want|like|send|get|have|find|download|copy of|where|besoin|veux|voudrais|faut|faudrait|envoye[rz]|avoir|obtenir|trouve\w*|telecharger|copie|duplicata|ou est|recu|received?) (?:\w+ ){0,4}(?:factures?|invoices?|receipt|justificatif)
account:
  - mot de passe|mdp|password|(?:can not|unable to) (?:log|sign) ?(?:in|on)|(?:arrive|peux) (?:pas|plus) (?:a )?me connecter|unsubscribe|(?:stop|arrete[rz]|plus) (?:\w+ ){0,4}(?:newsletters?|marketing|pubs?|spam\w*)|desabonne\w*|desinscri\w+
  - (?:delete|close|supprime[rz]?|ferme[rz]|cloturer) (?:my|mon) (?:account|compte)|(?:account|compte) (?:is |est )?(?:locked|blocked|bloque)
stock:
  - (?:in|en|of|de) stock|restock\w*|reassort\w*|reapprovision\w+|sold out|rupture|epuisee?s?|(?:available|disponibles?|dispo) (?:again|in|en|a nouveau|de nouveau)|(?:de nouveau|a nouveau|encore|still) (?:dispo|disponibles?|available)
exchange:
  - (?:chang\w+|modifi\w+|modify|switch) (?:de|la|ma|the|my) (?:taille|pointure|couleur|coloris|size|colou?r)
  - (?:exchang\w+|swap\w*|echang\w+|chang(?:e|er)|remplacer) (?:\w+ |, ){0,6}(?:(?:another|different|other|bigger|smaller|larger|next|autre) (?:size|colou?r|model|taille|couleur|coloris|modele|pointure))
  - (?:exchang\w+|swap\w*|echang\w+) (?:\w+ |, ){0,6}(?:size|colou?r|taille|couleur|pointure|plus (?:grand|petit)\w*)
  - (?:size (?:up|down)|(?:bigger|smaller|larger) (?:one|size)) instead|(?:veux|voudrais|avoir|faudrait|envoye[rz]) (?:la |une )?taille (?:au dessus|en dessous|superieure|inferieure)
  - (?:exchang\w+|swap\w*|echang\w+|changer) (?:\w+ |, ){0,6}(?:contre|for) \w+ \w+(?<!refund)(?<!new)(?<!same)(?<!avoir)(?<!remboursement)(?<!credit)(?<!neuf)(?<!neuve)(?<!meme)
other_destination:
  - (?:chang\w+|modifi\w+|modify|updat\w+|corrig\w+|correct|edit|fix) (?:\w+ ){0,3}(?<!mail )(?<!email )(?:address|adresse)(?! e?mail)|(?:wrong|old|mauvaise|ancienne) (?:delivery |shipping )?(?:address|adresse)(?! e?mail)|trompee? d adresse(?! e?mail)
adds_to_order:
  - &adds_to_order (?:add|r?ajoute[rz]?|include|glisser) (?:\w+ ){1,7}(?:to|in|into|a|au|dans|sur) (?:my |the |this |ma |la |mon |le |cette )?(?:\w+ )?(?:order|commande|parcel|colis)|(?:forgot to|oublie de?) (?:order|commander|prendre) (?:the|an?|le|la|les|une?|des)
order_change:
  - (?:decale[rz]?|reporte[rz]|repousse[rz]|retarde[rz]|differe[rz]|reprogramme[rz]|postpone|reschedule|(?<!the )(?<!a )delay|push back|hold) (?:la|ma|mon|l|le|the|my) (?:\w+ )?(?:livraison|commande|envoi|expedition|colis|delivery|order|parcel|shipment|package)
  - (?:prefer\w+|aimerais|voudrais|rather|possible) (?:\w+ ){0,4}(?:arriv\w+|livr\w+|deliver\w*|came|come) (?:apres|plus tard|after|later|un autre jour|another day)
  - (?:away|on holiday|absente?|en vacances) (?:\w+ |, ){0,6}(?:not (?:send|ship|deliver)|(?:envoyez|livrez|expediez) (?:pas|rien))|(?:not (?:send|ship|deliver)|(?:envoyez|livrez|expediez) (?:pas|rien)) (?:\w+ ){0,2}(?:until|before|avant|next week)
  - (?:remove|enlever|retirer) (?:\w+ ){1,5}(?:from|de) (?:my |the |ma |la )?(?:order|commande)
  - *adds_to_order
  - (?:make sure|tell|ask) (?:\w+ ){0,3}(?:they|driver|courier|postman)|(?:dire|dites|demander) au (?:livreur|facteur|transporteur)|delivery instructions?|consignes? de livraison
data:
  - (?:delete|erase|remove|export|copy of|supprime[rz]?|efface[rz]?|suppression de|copie de) (?:all |of |toutes )*(?:my|mes) (?:personal )?(?:data|donnees)|gdpr|rgpd
complaint:
  - (?:parcel|package|box|it) (?:was |got )?(?:left|dumped|thrown|chucked) (?:out )?(?:in the rain|over the|in the bin|on the (?:street|pavement))|(?:laisse|jete|abandonne) (?:\w+ ){0,3}(?:sous la pluie|sur le trottoir|par dessus)
  - (?:make|file|lodge|raise|is|have) an? (?:formal |official )?complaint|(?:to|must) complain|(?:faire|deposer|porter) (?:une )?(?:reclamation|plainte)|me plaindre
  - (?:livreu(?:r|se)|facteur|factrice|chauffeur|transporteur|coursier|courier|driver|postman|postie|delivery (?:guy|man|person|woman)|staff|employee?|vendeu(?:r|se)|conseill(?:er|ere)|agent|colleague|collegue)s? (?:\w+ |, ){0,8}(?:rude|abusive|aggressive|insult\w*|swore|shout\w*|yell\w*|threw|thrown|chucked|kicked|dumped|horrible|awful|nasty|unprofessional|disrespectful|odieu\w+|impoli\w*|malpoli\w*|desagreable|agressi\w+|grossi\w+|infect|irrespectueu\w+|balance|jete|lance|crie|hurle|mal parle|pas aimable|raccroche|hung up)
  - rude (?:\w+ )?(?:courier|driver|staff|postman)|m a insultee?|(?:swore|shouted|yelled) at me
compensation:
  - geste commercial|dedommag\w+|indemnis\w+|compensat\w+|goodwill
  - (?:veux|voudrais|exige|demande) (?:etre |le |un )?rembours\w+ (?:des|de la|de mes) (?:frais|livraison)|(?:want|like) (?:my|the) (?:shipping|delivery|postage) (?:\w+ )?(?:back|refunded)
on_cost:
  - payante?s?|gratuite?s?|frais|coute\w*|qui paie|free|costs?|fees?|who pays|have to pay
receipt_paper:
  - receipt
other_address:
  - (?:e?mail|adresse e?mail) (?:du|de mon) (?:boulot|travail|bureau)|(?:order|commande) (?:\w+ ){0,2}(?:not (?:show|appear|listed|in (?:the|that|this|your) list)\w*|n apparait pas|pas dans (?:la|cette|votre) liste)
  - (?:other|another|different|old|work|second|wrong|wife s|husband s|partner s) (?:e ?mail|account)|(?:autre|ancien(?:ne)?|mauvaise?|deuxieme) (?:adresse )?(?:e?mail|courriel|compte)|trompee? (?:d adresse |d |de )(?:e?mail|compte)
  - (?:commande|utilise|passee?) (?:\w+ ){0,3}(?:mon|une|l) autre adresse|(?:e?mail|compte) (?:pro|professionnel(?:le)?|de (?:mon mari|ma femme))
swapping:
  - exchang\w+|swap\w*|echang\w+
long_wait:
  - (?:not|pas|plus) (?:moved|updated|changed|bouge)|bouge (?:pas|plus)|stuck|bloquee?|aucune nouvelle|no news|toujours pareil
  - j attends?|(?:been|still) waiting|toujours (?:pas|rien)|still (?:nothing|no|not)|en retard|late again
will_manage:
  - '^(?:no|non)(?: thanks| merci)? (?:, )?(?:i (?:ll|will)|je vais|je me debrouille)'
order_contents:
  - what (?:s|is|was) in (?:it|(?:my |the |that |this )?(?:\w+ )?order)|what did i (?:order|buy)|how much (?:did i pay|was (?:my|the|that) order)|(?:total|contents?) of (?:my |the )?order
  - combien (?:j ai|ai je) paye|(?:qu est ce que j ai|qu ai je) commande|j ai commande quoi|(?:total|contenu|montant) de (?:ma|la) commande \?|(?:a quoi|qu y a t il) dans (?:ma|la|cette) commande
irony:
  - ^(?:oh|wow|gee|well|ah|eh) (?:, )?(?:great|brilliant|wonderful|fantastic|marvellous|super|bravo|genial) [,.!] \w+ \w+|just what i needed|yeah right|^(?:ah |alors la |eh ben )bravo|manquait plus que
refers_back:
  - (?<!is )(?<!does )it|them|that|this one|ca|cela|le faire|la faire
negated:
  - not|never|no|pas|jamais|but|mais
compliment:
  - gorgeous|beautiful|lovely|stunning|love (?:it|them|the|my)|delighted|magnifiques?|superbes?|ravie?s?|(?:j|on) (?:l |les )?adore|tres (?:beau|belle|joli|content)\w*
anger:
  - (?:aller|irai|vais|acheter|commander) (?:voir )?ailleurs|(?:go|shop|buy|business) elsewhere
  - pff?|ugh|theft|thieves|voleurs?
  - not good enough|not what i (?:asked|said)|pas ce que (?:j ai|je vous ai|je) (?:demande|dit)|complain\w* about|rude|impoli\w*|desagreable|porter plainte|me plaindre
  - ^(?!.*(?:pas|not|avoid|eviter) (?:\w+ ){1,5}(?:for nothing|pour rien)).*(?:for nothing|pour rien)
  - (?:are|r) you (?:serious|joking|for real|stupid|deaf)|taking the (?:piss|mick\w*)|useless|rubbish|pathetic|disgrac\w+|disgust\w+|furious|fed up|waste of (?:my )?time|incompeten\w+|stupid|idiots?|fuck\w*|wtf|ffs|shit\w*|crap|no help|not (?:help(?:ful|ing)|listening)
  - (?:fich|fout|moqu)\w+ (?:de|du) (?:moi|ma|nous|monde|qui)|foutage|marre|ras le bol|lamentable|nul(?:le|s)?(?! part)|debile|furieu\w+|inutile(?! de| d )|(?:sers|sert|servez) a rien|comprene?[sz]? rien|putain|merde|bordel|serieux \?|(?:rigolez|plaisantez)|aide pas

# Another address, another variant, a product
has_moved:
  - (?:my|mon|l) (?:old|previous|ancien(?:ne)?) (?:flat|house|place|apartment|appart\w*|logement|domicile)|not live there|(?:i|we) (?:ve |have |just )*moved(?! it| the)|habite plus|(?:ai|avons|a|viens de) demenager?
  - (?:new|nouvelle|bonne|right|correct) (?:delivery |shipping )?(?:address|adresse)(?! e?mail)|erreur (?:d|dans l|sur l|dans mon) adresse(?! e?mail)
deletes_a_note:
  - (?:efface[rz]?|supprime[rz]?|oublie[rz]|forget|delete|erase|remove) (?:\w+ ){0,6}(?:notes?|notee?s?|noted|retenu|remember\w*|preferences?)
about_address:
  - ad+res+e?s?|post ?code|postal|zip|street|rue|(?:house|flat|apartment) number|numero d (?:appart\w*|immeuble)|batiment|etage|demenag\w+|moving|somewhere else|ailleurs|where it goes|lieu de livraison|redirig\w+|redirect\w*|chez m(?:a|on|es)
billing:
  - facturation|billing
account_page:
  - (?:in|on|dans|sur|de) (?:my|mon) (?:account|profile?|compte|espace)
pickup_point:
  - relais|relay|lockers?|(?:pick ?up|collection) point|consigne
return_label:
  - (?:return|returns|shipping|postage|prepaid|my|the|a|no|new) labels?(?! (?:says|said|on|is sewn|inside|reads))|(?:[ld]?etiquette|bordereau|bon)s? (?:de |d |pour (?:le |mon )?)?(?:retour|renvoi|transport|envoi|prepayee?|colissimo|mondial)|(?:mon|pas recu l|pas d|ou est l|imprimer l|envoye[rz] (?:moi )?(?:l|une)) etiquette|bordereau|qr code
missed_discount:
  - (?:forgot\w*|oublie\w*|not (?:enter|use|apply|put|add)\w*|pas (?:mis|saisi|entre|utilise|pense|pu)) (?:\w+ ){0,5}(?:(?<!post )(?<!zip )(?<!door )code(?! postal| d entree| de la porte)|coupon|promo|discount|reduction|remise)
  - price (?:\w+ ){0,3}(?:drop\w*|gone down|went down|fell|reduced|adjust\w*)|prix (?:\w+ ){0,4}baisse|baisse (?:de|du) prix|ajustement d[eu] prix|(?:now|maintenant|aujourdhui|depuis) (?:\w+ ){0,4}(?:on sale|in the sale|cheaper|en (?:solde|promo)\w*|soldee?s?|moins chere?s?)|(?:on sale|cheaper|en (?:solde|promo)\w*|soldee?s?|moins chere?s?) (?:now|today|maintenant|aujourdhui)
a_code:
  - codes?|coupons?|vouchers?
about_discounts:
  - (?<!post )(?<!zip )code(?! postal)|coupon|promo\w*|discount\w*|reduc\w+|remise|sale|sold(?:es?|ees?)|cheaper|moins chere?s?|\d+ off|baiss\w+|black friday|la difference|the difference
of_anyone:
  - peut on|on peut|can (?:one|people|customers|orders)|(?:do|does) (?:you|u|the shop) (?:do|offer|allow|accept|provide|give)|(?:faites|acceptez|proposez|fournissez) vous|vous (?:faites|acceptez|proposez|fournissez)|how (?:do|does) (?:\w+ ){1,3}work|comment (?:ca )?(?:se passe|marche|fonctionne)\w*
  - (?:an|any) (?:order|item)|une commande|un article|exchanges|echanges|cancellations|annulations|policy|politique|conditions|en general|usually|regle|rule|is (?:an )?exchange|echange est
if_in_time:
  - (?:if|si) (?:\w+ ){0,4}(?:not|pas|still|encore|possible)(?! fit| suit| like)(?<!va pas)(?<!convient pas)(?<!plait pas)
own_mistake:
  - j?me suis (?:trompee?|plantee?|gouree?)|(?:ai|avais) (?:pris|choisi|commande|clique|selectionne) (?:sur )?(?:la|le) mauvaise?|par erreur|je voulais|(?:ordered|picked|chose|selected|clicked|bought) the wrong|by (?:mistake|accident)|accidentally|my (?:mistake|bad)|meant to
shops_mistake:
  - vous (?:vous )?etes trompes?|vous m avez (?:envoye|livre|mis)|you (?:sent|shipped|delivered)|(?:but|mais|et|and) (?:j ai |i )?(?:recu|got|received)|pas ce que j ai commande|not what i ordered|non conforme|not as described
asks_for_one:
  - faudrait|faut|veux|voudrais|voulais|j?aimerais?|prefer\w*|any chance|souhaite\w*|besoin|(?:peux|puis je|possible d|pourrais) (?:\w+ )?(?:avoir|prendre|passer)|envoye[rz]|mett(?:re|ez)|(?:avez|auriez)(?! envoye| livre)|possible|need|want|wanted|like|meant|(?:can|could|may) (?:i|you|we)|send me|do you have|make (?:it|that|them)|please|svp
rather:
  - plutot|rather|instead|finalement|switch\w*|passer (?:\w+ ){0,3}(?:en|au|a la)|remplace[rz]
no_exchange:
  - (?:pas|not|no) (?:want |need )?(?:d |un |an |to |l )?(?:echang\w+|exchang\w+|swap)(?! possible)
exchange_under_way:
  - (?:my|mon) (?:exchange|echange)|suite a (?:notre|nos|votre) echanges?|(?:our|notre|nos) (?:exchanges?|echanges?)|echang\w+ (?:avec|de mails?)
size_up:
  - (?:tailles?|pointures?|celle|celui|cran) (?:juste )?(?:d |du )?(?:au dessus|dessus|superieure?|de plus|en plus)|plus (?:grand|large|ample|long)e?s?(?! qu)|sizes? (?:up|above)|up (?:a|one|two) sizes?|next size(?! down)|(?:bigger|larger)(?! than)
size_down:
  - (?:tailles?|pointures?|celle|celui|cran) (?:juste )?(?:d |du )?(?:en dessous|au dessous|dessous|inferieure?|de moins|en moins)|plus (?:petit|serre|court)e?s?(?! qu)|sizes? (?:down|below)|down (?:a|one|two) sizes?|smaller(?! than)
two_sizes:
  - (?:two|deux|2) (?:sizes|tailles|pointures)
before_unwanted:
  - '(?:au lieu d[eu]?|a la place d[eu]?|plutot qu[e]?|pas|et non|instead of|rather than|not)(?: (?:le|la|les|l|du|en|un|une|the|an?|in|size|taille))*$'
about_products:
  - (?:(?:avez|auriez|vendez|faites|proposez) vous|vous (?:avez|auriez|vendez|faites|proposez)) (?:encore |toujours |aussi )?(?:le|la|les|l|une?|des?|du|d|ce|cette|ces)|vous (?:l|les) avez|existe\w*|reste|dispo\w*|(?:combien|cb) (?:coute\w*|vaut|fait|pour|le|la|les)|(?:coute|est a|c est|sont a) combien|prix|tarif|je (?:re)?cherche|conseill\w*ez|recommand\w*ez|idees?|budget|quel(?:le)?s (?:tailles|couleurs|coloris|pointures)
  - (?:do|did) (?:you|u) (?:still )?(?:have|sell|do|stock|carry)|(?:have )?you got|comes? in|availab\w+|left|how much|prices?|costs?|looking for|recommend\w*|suggest\w*|ideas?|(?:what|which) (?:sizes|colou?rs)|under \W? ?\d+
about_shop_services:
  - livraisons?|livrez|frais|port|retours?|emballages?|cartes? cadeaux?|guide|paiement|garantie|magasins?|boutiques?|lav(?:er|age|able)|entretien|taill(?:ent|e t)|quelle taille|shipping|deliver\w*|postage|returns?|wrap\w*|gift (?:cards?|vouchers?)|chart|payment|warranty|stores?|wash\w*|price match|vat|ttc|(?:what|which) size
restock:
  - restock\w*|reassort\w*|reapprovision\w+|(?:come|coming|be|is it) back|back in|revien\w+|revenir|de retour|(?:a|de) nouveau|again|get(?:ting)? more|when|quand|notify|preven\w+|alerte?
for_a_gift:
  - &gift cadeaux?|offrir|gifts?|presents?
wants_ideas:
  - *gift
  - idees?|conseill\w*ez|suggestions?|quelque chose|un truc|ideas?|suggest\w*|recommend\w*|something|anything
budget:
  - budget|max\w*|moins de|pas plus de|jusqu a|environ|autour de|dans les|under|less than|below|up to|around|cheaper|moins cher|€|£|euros?|balles|quid|pounds
which_options:
  - (?:quel(?:le)?s?|autres?|what|which|other) (?:tailles?|couleurs?|coloris|pointures?|sizes?|colou?rs?)
just_ordered:
  - viens de|avant (?:l envoi|l expedition|qu)|pas (?:encore )?(?:partie?|expediee?)|ce matin|tout a l heure|just (?:ordered|placed|bought)|before (?:it|you|they|dispatch|shipping)|not (?:yet )?(?:shipped|left|been sent)|this morning|minutes ago
same_town:
  - meme (?:ville|code postal|commune)|same (?:town|city|post ?code|zip)
names_the_order:
  - commandes?|achat|colis|orders?|purchase|parcel
out_of_the_order:
  - (?:de|dans|sur) (?:ma|la|cette) commande|(?:from|off|of|in|on) (?:my |the |this |that )?order|seulement|uniquement|only|(?:juste|just|que) (?:le|la|les|l|the|my)
one_item:
  - (?:une? seule?|une? (?:des|sur)|qu une?|juste une?|seulement une?)(?! (?:\w+ ){0,2}commandes?)|un article|une partie|(?:one|an) item|(?:only|just) one|one of (?:the|them|my)(?! (?:\w+ )?orders)|part of
as_it_was:
  - (?:laissez?|gardez?|garder|conserver?|maintiens|maintenez|leave|keep) (?:\w+ ){0,2}(?:commande|adresse|order|address|comme (?:ca|avant|c est|elle est|il est)|tel(?:le)? quel(?:le)?|as (?:it )?(?:is|was))|(?:changez|touchez|modifiez) (?:a )?rien|not change (?:it|anything)|(?:veux|want) (?:\w+ ){0,2}(?:toujours|quand meme|after all)|still want (?:it|them|the order)
is_it_done:
  - (?:c est|est ce|est elle|est il|elle est|il est|a ete|ca a) (?:bien |donc |deja |que c est )*(?:fait|bon|annulee?|modifiee?|changee?|pris en compte|valide|confirme|enregistre|marche)(?=.*\?)|(?:ou (?:ca )?en est|des nouvelles de) (?:\w+ ){0,2}(?:annulation|echange|changement|demande)
  - ^(?:so |and |ok )*(?:is|has|did|was) (?:it|that|this|the \w+|my \w+) (?:\w+ ){0,2}(?:done|cancell?ed|changed|updated|confirmed|sorted|through|work(?:ed)?)|(?:all|s) (?:done|good|set|sorted|cancell?ed)(?=.*\?)|(?:status of|news on|update on) (?:my|the) (?:cancellation|exchange|change|request)

# What the records, or the last answer, make likely
asks_whether:
  - (?:savoir|demande|demandais|dire|dites moi|verifier) si|(?:know|wonder\w*|check\w*|ask\w*|tell me) if|whether
asks_if_there:
  - (?:est|sont|sera|seront|c est) (?:ils? |elles? )?(?:deja |bien )?(?:arrivee?s?|partie?s?|expediee?s?|en route|la (?:a temps|avant|pour))|y (?:est|sont) deja|arriver(?:a|ont) (?:\w+ )?(?:a temps|avant)
  - (?:gone out|been (?:sent|posted|shipped|dispatched)|left|arrived|there) yet|(?:be here|get here|arrive|come|make it) (?:in time|before)|on (?:its|their|the) way
a_flat:
  - app?a?r?t\w*|etage|bat|batiment|porte|escalier|flat|apartment|floor|unit|suite|building
a_slip:
  - typo|faute de frappe|coquille|mal (?:ecrit|tape|lu|note)|mis(?:typed|spelt|spelled|read)|(?:est|is|s) (?:faux|fausse|wrong|incorrecte?)|pas (?:ca|la bonne|le bon)|not (?:right|correct)
not_ordered:
  - (?:pas|rien|jamais) (?:encore )?(?:commande|achete|passe (?:de )?commande)|(?:pas encore|aucune) (?:de )?commande|avant (?:de commander|d acheter)
  - (?:not|never) (?:yet |even )?(?:ordered|bought|purchased|placed)|no order yet|before (?:i order|ordering|i buy|buying)
asks_amount:
  - combien(?! de (?:temps|jours))|quel(?:le)? (?:\w+ ){0,2}(?:somme|montant)|how much(?! longer| time)|what (?:\w+ ){0,2}(?:amount|sum)
a_charge:
  - frais|reten\w+|dedui\w+|le port|fees?|deduct\w+|(?:delivery|shipping) (?:charges?|costs?)|\d+ (?:\S+ )?(?:de|of|for) (?:livraison|port|delivery|shipping|postage)
a_label:
  - "[ld]?etiquettes?|labels?"
a_tag:
  - (?:avec|sans|encore|toujours|coupe|enleve|retire|arrache) (?:l|les|son|ses|leurs?) etiquettes?|etiquette (?:dit|indique|de lavage|du)|(?:care|washing|size|with the|with its|removed the|cut the) labels?|labels? (?:says|said|reads|on|still|inside)
printing:
  - imprim\w+|print(?:er|ers|ing)|(?:not|to|i) print|qr
amount_differs:
  - (?:less|lower|smaller) than|(?:not|isnt) the (?:full|whole|same)|explain the (?:difference|gap|amount)|(?:bit|little|euros?|pounds) (?:less|short)
  - moins que|inferieure? a|pas (?:la totalite|(?:le montant|la somme) (?:total|complet|entier)\w*)|expliquer (?:la difference|l ecart|le montant|cette difference|cet ecart)|euros? (?:de|en) moins
means_of_payment:
  - (?:sur|par|via) (?:ma|mon|la|le|quelle?|une?) (?:meme |autre )?(?:carte|cb|compte|paypal|moyen)|(?:sur|par|via) (?:paypal|virement|cheque)
  - (?:to|on|onto|into) (?:my|the|which|what|an?|another) (?:\w+ )?(?:card|account|paypal|bank)|(?:which|what|same) (?:card|account)|(?:by|via|to) (?:paypal|bank transfer)
other_means:
  - autre|change\w*|expire\w*|perdue?|cloture\w*|ferme\w*|another|different|other|new|nouvelle|lost|closed|cancell?ed|instead|plutot|virement|cheque|transfer
asks_of_fit:
  - (?:taille|chausse)(?:nt)? (?:t (?:il|elle) |ils |elles )?(?:comment|(?:plutot )?(?:grand|petit|normal\w*)(?= ou| \?))|comment (?:\w+ ){0,3}(?:taille|chausse)(?:nt)?(?<!la taille)(?<!ma taille)(?<!de taille)|(?:savoir si|est ce qu\w?) (?:\w+ ){1,5}(?:taille|chausse)(?:nt)? (?:grand|petit|normal\w*)
  - (?:do|does|if|whether) (?:\w+ ){1,5}(?:runs?|fits?|comes? up) (?:small|big|large|tight|narrow|wide)|true to size|how (?:do|does) (?:\w+ ){1,4}fit
asks_a_detail:
  - dimensions?|measurements?|how (?:big|tall|wide|heavy)|made (?:of|from)|matiere|composition|hauteur|diametre|mesure(?:nt)? combien|combien (?:\w+ )?(?:mesure|pese)\w*|machine wash\w*|washable|lavable|en machine
asks_restock:
  - restock\w*|reassort\w*|reapprovision\w+|back in stock|(?:when|quand) (?:\w+ ){0,8}(?:be back|come back|get more|again|revien\w+|revenir|de retour|(?:a|de) nouveau|en stock|dispo\w*)|(?:revien\w+|de retour|aurez) (?:\w+ ){0,2}quand
leans_back:
  - (?:le|la|les|l) (?:trouver|retrouver|obtenir|avoir|recevoir|appliquer|utiliser|telecharger|recuperer|ajouter)(?! (?:de|du|des) )
  - comment (?:dois je |faut il |puis je |je dois |je peux |on |je )?(?:proceder|procede|faire|fais|fait|m y prendre)(?= \?| svp| s il|$)|marche a suivre|how (?:do|should|can) i (?:proceed|go about)|what (?:is|s) the (?:process|procedure)|(?:est ce|c est) possible(?= \?|$)
# Proving an address
proof_code:
  - codes?|digits|chiffres
other_code:
  - promo\w*|discount|coupon|voucher|gift|cadeau|reduction|postal|post code|zip|avoir|credit|suivi|tracking
no_mail_came:
  - (?:no|aucun|pas de|pas d|(?:not|never|pas|rien|nothing) (?:get|got|received?|seen?|in|recu|eu|dans)) (?:\w+ ){0,3}(?:e?mails?|inbox|courriel|boite)|spam\w*|indesirables?|^(?:i |j |je )?(?:\w+ ){0,2}(?:rien recu|(?:got|received) nothing|nothing (?:came|arrived)|not (?:get|got|received?) (?:it|anything))\W*$
about_the_form:
  - form|formulaire|(?:my|mon|an|the|l) (?:adresse|address|e?mail)|^(?:why|pourquoi)|(?:just|juste) (?:tell|dites)|^(?:no|non|done|c est fait|fait)\W*$

# Words without which a guess is not acted on
on_notes:
  - notes?|notee?s?|noted|remember\w*|memor\w+|memoire|reten\w+|retiens|souv(?:en|ien)\w+|rappelez vous|preferences?|know (?:\w+ )?(?:about|of|on) me|sa(?:vez|is) (?:\w+ ){0,2}(?:sur|de) moi|(?:about|on) me|sur moi|a mon sujet|me concernant|saved|stored|enregistre\w*|keep in mind|on file|gardez?
on_the_past:
  - last (?:time|week|month)|earlier|before|previous\w*|other day|yesterday|ago|conversations?|chats?|said|say|told|tell|discuss\w*|talk\w*|derniere|dernier|precedent\w*|autre (?:jour|fois)|hier|dit|parle|repondu|discute|historique|echanges?
who_are_you:
  - who|your name|yourself|qui|tu|toi|t
abilities:
  - what (?:else )?(?:can|do) you|what (?:are you|is this)|how (?:do|does|can) (?:you|this|i use)|able to|help|menu|options?|what can i|(?:pouvez|peux|sais|savez|sers|servez|sert)|que faites|capable|aider?|comment (?:ca|tu|vous)|fonction\w*|a quoi
closing:
  - (?:that )?(?:s|is|ll be|will be) all|nothing else|(?:est|sera) tout|rien d autre|bonne (?:journee|soiree)|au revoir|(?:good)?bye|have a (?:good|nice|great) \w+
praise:
  - great|perfect|brilliant|lovely|awesome|helpful|helps?|helped|appreciate\w*|kind|star|grateful|ta|nice|excellent|wonderful|amazing|super|parfait|genial|top|nickel|gentil\w*|aimable|sympa|impeccable|cimer|aide|cool|good|bien
farewell:
  - bye\w*|goodbye|farewell|wishes|see (?:you|ya)|later|take care|(?:good|nice|great|lovely) (?:day|night|evening|one|weekend)|(?:s|is|be) (?:all|it|everything)|nothing else|done|go|off|cya|regards|ciao|tchao|revoir|bientot|a plus|bonne \w+|bon (?:weekend|dimanche)|(?:est|sera) tout|rien d autre|salut|adieu|prochaine|cordialement|laisse|fini
no_contact:
  - (?:do not|never|not to|stop|no need to|no more|no) (?:ever |you |please )*(?:(?:tele)?phon(?:e|ing)|call(?:s|ing)?|ring(?:ing)?|contact(?:ing)?|text(?:ing)?|transfer(?:ring)?|pass me|put me through)(?! number| details| back)
  - (?:r?appele[zr]|r?appelle|telephone[zr]|contacte[zr]|transfere[zr]|passe[zr]) (?:surtout |plus )?(?:pas|jamais|plus)|(?:pas|jamais|plus) (?:qu on |que vous )?(?:m |me |etre )(?:appel|telephon|contact|rappel|transfer)\w+|(?:arretez|inutile) de (?:m appeler|me (?:telephoner|rappeler))|pas d appels?
asks_for_en:
  - in english|english please|speak english|^english\W*$|en anglais (?:svp|please)
asks_for_fr:
  - 'en francais|francais svp|parle[zs]?(?: vous)? francais|^francais\W*$|in french please|speak french'

# Short reactions
acknowledgement:
  - ok|okay|d accord|dac|entendu|alright|right|fine|i see|got it|noted|understood|compris|ca marche|anyway|quand meme
and_so:
  - '(?:so |and |et |donc |but |mais )*(?:what (?:now|next|(?:do|should|can) i do|are you going to do(?: about it)?)|now what|how|why(?! not)|(?:comment )?je fais(?: quoi| comment)?|on fait (?:quoi|comment)|vous (?:comptez|allez) faire quoi|que faire|pourquoi(?! pas)|comment|du coup)'
and_when:
  - '(?:so |and |et |donc |but |mais )*(?:when|quand|what (?:day|date|time)|quel(?:le)? (?:jour|date|heure)|how (?:much )?long(?:er)?|(?:dans )?combien de temps)(?: exactly| exactement| though| du coup)?'
assent:  # A bare "OK" also opens any remark, so it needs a word that urges.
  - '^(?:(?:[?!.,]|bah|ben|bon|ah|oh|eh|euh|alors|mais|et|well|um|erm|hmm?|ok|okay|d accord|please|svp|merci|thanks|i said|j ai dit) )*(?:oui|ouais?|yes|yeah|yea|yep|yup|sure|volontiers|bien sur|of course|absolutely|definitely|evidemment|please do(?! not)|go ahead|go on|allez y|vas y|je veux bien(?= *$| [,.!]| merci| svp| oui))'
  - '^(?:(?:bah|ben|bon|ah|oh|well) )*(?:ok|okay|d accord|alright|fine|please|svp) (?:[,.!] |but |mais |and |et |then |alors )*(?:(?:c est|it s|its) urgent|tell them|dites leur|vite|faites|passez|depechez|quick\w*|hurry|asap|do (?:it|that)|(?:put|pass|transfer|connect) me)'
  - (?:serait|be) (?:bien|sympa|gentil|good|great|nice) (?:, )?(?:oui|yes)
reservation:
  - '(?:but|mais)(?! (?:oui|(?:please |be |make it |faites |c est |it s |its )?(?:urgent|vite|rapidement|quick\w*|fast|hurry|asap|depechez)))|(?:i|je) (?:know|sais|see|vois|understand|comprends)|j ai (?:bien )?(?:compris|vu)|yeah right|(?:oui|yes|yeah) (?:, )?(?:non|no|nah)(?! one)'
  - d abord|first|avant ca|before that|plus tard|later|not (?:now|yet)|pas (?:maintenant|tout de suite|besoin)|no (?:need|thanks)|non merci|(?:ll|will) (?:wait|think|check|see)|vais (?:attendre|reflechir|voir|verifier)|(?:s|is) all|(?:est|sera) tout
civility:
  - '(?:(?:thanks|thank you) for|merci pour)(?: \w+){1,3}|je comprends|i understand|vais patienter'
  - 'sorry(?: for| to| about)?(?: \w+){0,3} (?:time|trouble|bother\w*|hassle|that)|(?:desolee?|pardon) (?:pour le|du|de vous avoir) derang\w+'
haste:
  - vite|urgent\w*|rapidement|depechez|quick|hurry|asap
asks_for_the_page:
  - '(?:(?:montre[rz]?|affiche[rz]?|ouvre[rz]?|lire|voir|show|read|open|see) (?:moi |me )?(?:la|it|that)|(?:la|cette|the|that) page|montrez(?: la)? moi|show me)(?: svp| please| merci| thanks| then| alors| [.!,?])*$'
either_one:
  - ^(?:\w+ )?either|whichever|any (?:one|of them)|n importe (?:laquelle|lequel)|l une? ou l autre
any_purchase:  # One still to be made, or anyone's.
  - if (?:i|we) (?:buy|order|purchase)|before (?:i buy|buying|i order|ordering)|policy|in general|si (?:j achete|je (?:lui |vous )?(?:commande|achete))|avant (?:d acheter|de commander)|politique|en general
says_cancel:
  - ann?ul\w+|stoppe[rz]|cancel\w*|call off
accepts_offer:
  - '(?:yes|oui|ok|please) (?:, )?(?:do(?: that| it)?|(?:pass|put|transfer|connect) me(?: on| over| through)?|passez (?:le )?moi|faites(?: le| donc)?|transferez(?: moi)?|i (?:would|do)|je (?:le )?(?:souhaite|veux))'
  - 'do (?:it|that)|go on(?: then)?|why not|pourquoi pas|avec plaisir|^(?:please|svp)\W*$|(?:would|d) be (?:great|good|nice)|i (?:guess|suppose)(?: so)?|obviously|evidemment|faites(?: le| donc)?|if you (?:can|could)'
declines_offer:
  - dommage|(?:a )?(?:shame|pity)|too bad
  - non|no|not now|pas maintenant|later|plus tard|(?:s|is) (?:fine|ok|okay|alright)|i m (?:fine|good|ok)|ca ira|ca va aller|c est bon|pas (?:besoin|la peine)|no need|(?:ll|will) wait|(?:vais attendre|attendrai)
agreement:
  - oui|yes|ok|okay|d accord|dac|entendu|volontiers|je confirme|confirme[rz]?|confirm|sure|go ahead|allez y
  - vas y|bien sur|je veux bien|c est ca|ca marche|alright|of course|please do|sounds good|correct|exactement|(?:that is|that s|thats) (?:right|it|correct)|yep|yeah
refusal:
  - non|no|pas maintenant|not now|annule[rz]?|cancel
never_mind:
  - 'do not worry(?: about it)?'
  - (?:does not|doesnt) matter|no matter|drop it|nvm|peu importe|j abandonne|i give up
  - laisse[zr]? tomber|tant pis|oublie[zr]? (?:ca|cela)|c est bon comme ca|pas la peine|stop|je (?:le |la |les )?garde
  - never ?mind|forget (?:about )?(?:it|that)|leave it|do not bother|(?:ll|will) keep (?:it|them)
gives_up:
  - (?:changed? (?:of )?(?:my )?(?:mind|heart)|second thoughts) (?:about|on) (?:the |this )?(?:return\w*|sending|refund|request)|change d avis (?:sur|pour) (?:le|ce|la) (?:retour|demande)|i (?:ll|will) pass(?= *[,.!]| *$| on)
  - '(?<!do i )(?<!should i )(?<!can i )(?<!not )(?<!not to )(?<!did not )(?:leave|drop|skip|scrap|forget) (?:it|that|this|the (?:whole thing|return|request|refund|claim))(?! (?:at|with|in|on|off|open|outside|by|to) )|not worth (?:it|the \w+|\w+ing)|can not be (?:bothered|arsed)|too much (?:hassle|faff|bother|trouble)|call it off|no need(?: any ?more| after all| now)?(?= *[,.!]| *$)'
  - (?<!you )(?:ll|will|can|could|going to|gonna|decided to|rather) (?:just |probably )?(?:live with|make do|put up with|manage(?= *[,.!]| *$| with)|(?:hang|hold) on ?to|(?:fix|mend|repair|glue|sew|sort|regift|resell|sell|donate) (?:it|them)|give (?:it|them) (?:away|to (?:my|a|some\w+)))
  - (?:grown|growing) on me|(?:like|love) (?:it|them) (?:now|after all)|(?:he|she|they) (?:\w+ )?(?:wants?|will|ll) (?:to )?(?:have|take|keep) (?:it|them)
  - (?<!est ce qu on )(?:vais|va|allons|peut|peux|sait) (?:(?!pas|plus|jamais)\w+ )?(?:l |le |la |les |me |m en )(?:reparer|recoller|recoudre|bricoler|offrir|donner(?! a la poste| au (?:facteur|livreur|transporteur|relais|point))|revendre|debrouiller|arranger|contenter|accommoder)|(?:vais|va|ferai|fera) (?:faire )?avec(?= *[,.!]| *$| finalement)|vau\w+ pas (?:le coup|la peine)|j abandonne|on (?:oublie|arrete|annule)|^(?:bon |non |ah )*laissez?(?= *[,.!]| *$| c est)|la flemme|(?:fait|faites) rien|ca ira comme ca|c est bon comme ca
  - do not worry about (?:it|that)|(?:no|wait|actually) (?:, )?(?:it|they) (?:is|s|are|re) (?:fine|ok|okay)|(?:en fait|finalement) (?:, )?(?:c est bon|ca va|ca ira)|(?:il|elle) n a rien|fausse alerte|false alarm
  - '(?:ignore|disregard|scrap) (?:that|this|it|me)|(?:^|(?<=, ))(?:bon |non |ok )*(?:oubliez?|ignorez?)(?: ca| tout)?$|c est bon (?:, )?(?:il|elle|ca) (?:marche|fonctionne)(?! pas| plus)'
  - laisse[zr]? tomber|pas la peine|never ?mind|forget (?:about )?(?:it|that)|do not bother
  - je (?:vais )?(?:le|la|les) garder?|(?:ll|will|to|rather) (?:just )?keep (?:it|them)
  - (?:veux|souhaite) plus (?:\w+ ){0,2}(?:retour\w*|renvoyer)|(?:not|no longer) want to return (?:it|them)
  - (?:not|no longer) (?:need|want) (?:the|this|my) (?:return|refund|replacement) any ?more|plus besoin d[ue] (?:retour|remboursement)
solved:
  - (?<!not )(?:fixed|mended|repaired|glued|sorted) (?:it|them|the)|got (?:it|them) (?:working|going|to work)|(?:just )?(?:turned|showed) up (?:after all|today|now)|(?:l|les) (?:ai|a|avons) (?:repare|recolle)\w*|reussi a (?:l |le |la |les )(?:faire \w+|reparer|allumer)
  - (?<!not )(?<!never )(?:works?|working|fine) (?:fine |ok )?(?:now|again|after all)|found (?:it|them)(?! like| that way| in (?:pieces|bits)| broken)|(?:it|they) turned up|(?:problem|s|is) (?:solved|sorted)
  - remarche|refonctionne|(?:marche|fonctionne)(?:nt)? (?:bien )?(?:maintenant|finalement|a nouveau|de nouveau)|(?:l|les) ai retrouve\w*|(?:est|probleme) (?:regle|resolu)
  - (?:finalement|en fait) (?:ca|il|elle) (?:marche|fonctionne)(?! pas| plus| mal)
# It only settles a claim for a fault.
works:
  - (?:il|elle|ils|elles|tout) (?:marche|fonctionne|s allume|charge)(?:nt)?|(?:it|they|everything) (?:does |do )?works?|(?:is|are|s) working
cancel_request:
  - (?:annul\w+|retire[rz]?|cancel\w*|withdraw) (?:\w+ ){0,2}(?:demande|retour|reclamation|request|return|claim)
keep_request:
  - (?<!can )(?<!could )(?<!peux )(?<!peut )(?:not|pas) (?:want to )?(?:cancel|annuler)|(?:n annule[rz]?|annulez) (?:surtout )?(?:pas|rien)(?! besoin| recu| de)
forget_that:
  - (?:oublie|efface|supprime)[zr]? (?:ca|cela|le|la)|oubliez?|(?:forget|delete|erase|remove) (?:about )?(?:it|that|this)

# Requests and their cards
wants_refund:
  - &refund rembours\w+|refund\w*|money back|my money|mon argent|reimburs\w+
wants_replacement:
  - &replacement '(?:just|please|you to|can you|could you) (?:re)?(?:send|ship|post)(?! (?:\w+ ){0,3}(?:back|label|invoice|receipt|money|refund|voucher|e?mail|link))|resend|(?:qu on|que vous) (?:me |m )(?:l |le |la |les |en )?r?envo\w+(?! (?:\w+ )?(?:etiquette|facture|argent|bon|e?mail|lien))|r?envoye[rz] (?:le |la |les )moi|r?envoye[rz] moi(?! (?:\w+ ){0,2}(?:etiquette|facture|argent|bon|e?mail|lien|remboursement|adresse|suivi|numero))|(?:veux|voudrais) (?:juste|simplement) (?:\w+ ){1,3}que j ai commande\w*|just want (?:what|the (?:\w+ ){1,2})i (?:ordered|paid for)|remplac\w+|echange[rz]?|replac\w+|exchang\w+|swap|new ones?|(?:send|get|have|want|like) (?:me )?(?:another|a new)|un neuf|une neuve|(?:veux|voudrais|aimerais|faut) (?:\w+ )?une? \w+ (?:neuf|neuve|intacte?)|(?:envoye[rz]|renvoye[rz]|veux|voudrais|recevoir|avoir|prefere) (?:m en |moi |en )?une? (?:autre|nouve\w+)'
wants_store_credit:
  - &store_credit (?:un|(?<!peux )(?<!peut )(?<!puis je )(?<!pourrais )(?<!de )(?:l|en)|d) avoir(?! (?:une?|des|l[ea]|en|dans|avant|du|\d+) )|^avoir(?! une?)|bon d achat|(?:store )?credit(?! card)(?<!de credit)|gift card
remedy:
  - *refund
  - *replacement
  - *store_credit
turned_down:
  - '(?:not|no|never|pas|sans|ni|instead of|rather than|plutot qu\w*|au lieu|(?<!not )forget(?: about)?|oubliez|oublions|laisse[zr]? tomber)(?: (?:want|need|a|an|any|the|to|be|de|d|du|un|l|etre|me))* $'
options:
  - options?|choix|choices?|boutons?|buttons?|difference
asks_what_it_means:
  - what (?:happens|is|s|are|does|do|if|would)|how (?:does|do) (?:\w+ ){1,3}work|difference|explain|if i (?:pick|choose|take|select|go)|which (?:\w+ ){0,2}(?:best|better)
  - c est quoi|qu est ce|que (?:se passe|signifie|veut dire)|se passe (?:quoi|comment)|comment (?:\w+ )?(?:marche|fonctionne|se passe)|expliqu\w+|si je (?:choisis|prends)
what_next:
  - what (?:now|next|(?:do|should) i do)|what happens (?:now|next)|how do i confirm|which button|je fais quoi|que (?:dois je|faut il) faire|et maintenant|et ensuite|comment (?:je )?(?:confirme|valide)r?|quel bouton
arrival:
  - arriv\w+|livr\w+|deliver\w*
asks_for_news:
  - news|updates?|how (?:much )?long(?:er)?(?! do i have)|when will|still (?:waiting|nothing)|any progress|(?:been|it) (?:approved|accepted|reviewed)|heard (?:nothing|anything)
  - des nouvelles|du nouveau|pas de (?:nouvelles?|reponse)|combien de temps(?! ai je| pour ret)|ou (?:ca )?en est|ca avance|toujours (?:rien|en attente)|j attends|quand (?:aurai|vais|serai|est ce)|^alors \?
why:
  - why|pourquoi|(?:what|quelle?) (?:\w+ ){0,2}(?:reason|raison|motif)|how come
disagreement:
  - disagree|not (?:agree|accept|fair|right|acceptable|ok|okay|happy|enough)|unfair|unacceptable|ridiculous|outrageous|appeal|reconsider|scam|a joke|kidding|seriously|dispute
  - pas (?:du tout )?(?:d accord|normal|juste|acceptable|assez|content\w*)|injuste|inacceptable|inadmissible|scandal\w+|conteste\w*|honte\w*|arnaque|abuse\w*|n importe quoi|blague|moquez
greeting:
  - ^(?:bonjour|bonsoir|salut|hello|hi|hey|good (?:morning|afternoon|evening))
courtesy:
  - bonjour|bonsoir|salut|hello|hi|hey|merci|thanks|thank you

# Notes. The first three match a sentence folded letter for letter, with its punctuation where it was.
lead_in:
  - for (?:my |all )?(?:future|next) (?:orders|deliveries)|pour (?:mes|les) (?:prochaines|futures) (?:commandes|livraisons)|ben|bah|justement
  - please|hello|hi|hiya|hey|thanks|thank you|cheers|oh|ok|sorry|actually|also|and|but|so|because|just|by the way|btw|fyi|for info|honestly|personally|i (?:ve |have )?changed my mind|no(?= , \w)|good (?:morning|evening)|ps
  - 'svp|s il (?:vous|te) plait|veuillez|bonjour|bonsoir|salut|merci(?: beaucoup| d avance| de| d)?|cordialement|ah|et|mais|donc|car|parce que?|alors|finalement|en fait|au fait|pour info|sinon|d ailleurs|j ai change d avis|non(?= , \w)'
polite_request:
  - (?:can|could|would) you|pou(?:vez|rriez) vous|peux tu
remember_that:
  - '(?:retenez|retiens|retenir|notez|noter|memorise[rz]?|(?:souvenez|rappelez) vous|(?:souviens|rappelle) toi|vous (?:souvenir|rappeler)|n oublie[sz]? pas|gardez? en (?:tete|memoire))(?: bien| aussi| svp| quelque part| dans mon (?:dossier|compte)|(?: ,)? pour (?:l[ae]s? |mes )?(?:prochaines? \w+|avenir|l avenir|suite|plus tard)(?: ,)?)* (?:que|qu|,)'
  - note (?:que|qu)|(?:retenez|retiens|notez|memorisez)(?= m(?:on|a|es) )|a retenir ,|pour (?:la prochaine fois|l avenir) ,
  - '(?:i (?:d like|would like|want) you to )?(?:remember|note|make a note|keep in mind|bear in mind|dont forget|do not forget)(?: (?:down|somewhere|on my (?:file|account)|for (?:next time|later|the future|future \w+|my next \w+)))*(?: that(?! time| day| one)| ,|(?= (?:i|my|to|we) ))'
  - for (?:future reference|next time) ,
to_remember:
  - remember(?! , i a?m| to )|make a note|future|next \w+|my (?:file|account)|reten\w+|retiens|memoris\w+|souv\w+|noter|prochaines?|avenir
asks_to_note:
  - (?<!i )(?<!do you )(?<!not )(?<!what you )(?:remember|memori[sz]e)(?! when| that time| what| me\b| about)|(?:make|add|leave|put|keep) a note|note (?:\w+ )?down|(?:keep|bear) (?:\w+ )?in mind|(?:can|could) you note
  - (?<!vous )(?:retenez|notez|memorisez|enregistrez)|retiens|(?:de|vous|tu|pouvez|peux|pourriez|faut|faudrait|juste|a|le) (?:retenir|noter|memoriser)|pensez y|souvenez vous|garde[zr] (?:\w+ )?en (?:tete|memoire)
for_the_future:
  - 'from now on|going forward|in (?:the )?future|for (?:the future|next time)|(?:future|next|all(?: of)? my) (?:orders|deliveries|parcels|purchases|reference)|next time'
  - a l avenir|dorenavant|desormais|a partir de maintenant|(?:prochaine?s|future?s|toutes mes|tous mes) (?:commandes|livraisons|colis|fois|achats)|la prochaine fois|pour la suite
as_a_rule:
  - (?:please|(?:can|could|would) you|^) ?(?:always|never)(?= (?:deliver|leave|send|ship|use|ring|knock|call|phone|text|email|put|pack|wrap|contact|write)\b)|always prefer
  - (?:vous|de|faut|^) ?(?:me )?(?:toujours|jamais|systematiquement) (?:me |les? )?(?!livrer\b)\w+er|toujours (?:me )?livrer|(?<!vous )(?<!vous me )\w+ez (?:moi |les? )?(?:toujours|systematiquement)(?! pas| rien)|prefere toujours
takes_it_back:
  - kidding|joking|je (?:rigole|plaisante)|never said|jamais dit|elsewhere|ailleurs|i (?:ll|will)(?! be)|j irai
note_it:
  - (?:remember|note|keep|save) (?:it|this|that(?= for| down| please| in| ?[.,!?]| ?$))|(?:notez|retenez|retiens) (?:le|la|ca|cela)(?= pour| svp| ?[.,!?]| ?$)|(?:le|la) (?:noter|retenir)|(?:noter|retenir) (?:ca|cela)
asks_a_favour:
  - vous (?:pouvez|pourriez)|tu peux|possible (?:de|d|to)|can (?:my|they|it|the)|please|svp
on_file:
  - (?:put|save|note|keep) (?:this |it |that |a note )?(?:on|to|in) (?:my )?(?:file|account|profile|record)|(?:not|mett|ajout|indiqu)e[rz] (?:\w+ ){0,2}(?:dans|sur) m(?:on|a) (?:dossier|fiche|profil|compte)
next_time:
  - next time|la prochaine fois
keep_it:
  - keep this note|gardez cette note|(?:keep|save|remember) (?:it|that)|(?:gardez|notez|retenez) l[ea]
preference:
  - (?:(?:desormais|dorenavant|a l avenir|en general|moi) )?(?:je (?:prefere|prefererais|souhaite toujours|me fais toujours|veux toujours|prends toujours)|nous preferons|j aime mieux|je (?:ne )?(?:veux|souhaite) (?:plus|jamais|pas) (?:etre|qu on|d appels?|de sms))
  - ne (?:m|me|nous) (?:appelez|telephonez|contactez|livrez|envoyez|ecrivez) (?:pas|plus|jamais)|ne (?:livrez|laissez|deposez|sonnez) (?:pas|plus|jamais)|(?:pas|plus) d appels?
  - (?:(?:from now on|in (?:the )?future|going forward|these days) )?(?:i|we) (?:(?:always|generally|usually|would|d|much|really|now) )*(?:prefer|rather)|i (?:always|usually) (?:use|want|collect|pick|choose)|my preferred
  - (?:dont|do not|stop) (?:ever )?(?:call|phon|ring|text|email|contact)\w* me|i (?:dont|do not|never) (?:ever )?(?:want|like) (?:to be|being|phone|calls)|no (?:more )?(?:phone )?calls
instruction:
  - (?:(?:from now on|in (?:the )?future|going forward|please|always|never|only|ever|dont|do not|you can) )*(?:deliver|leave|contact|call|phone|email|text|send|ring|write|use|reply|answer)|(?:emails?|texts?|sms) only
  - (?:(?:desormais|dorenavant|a l avenir|toujours|me|m) )*(?:livre|laisse|depose|contacte|appele|envoye|ecrive|ecrir|prevene|preveni|reponde)[zre]|(?:par )?(?:e?mail|sms) uniquement|uniquement par
lasting:
  - always|never|ever|only|from now on|in (?:the )?future|going forward|usually|generally|toujours|jamais|uniquement|desormais|dorenavant|a l avenir|en general
wish_of_the_moment:
  - (?:would|d) (?:\w+ )?(?:prefer|rather)|an? (?:phone )?(?:call|email|text|delivery)|(?:dont|not) [\w ]+ now|prefererais|une? (?:appel|e?mail|sms|livraison)|pas [\w ]+ maintenant
  - (?:mon|tues|wednes|thurs|fri|satur|sun)day|(?<!le )(?:lundi|mardi|mercredi|jeudi|vendredi|samedi|dimanche)
reported:
  - sa(?:id|ys?|ying)|t(?:old|ells?)|wr(?:ote|ites)|claim\w*|th(?:inks?|ought)|assum\w+|according|dit|dites|disait|pretend\w*|pense\w*(?!\w| y)|cro(?:it|yez)|selon|d apres
in_the_past:
  - was|were|used to|did|didnt|already|ordered|paid|bought|asked|etai[ts]|avai[ts]|deja|ai (?:commande|paye|achete|demande)
reproach:
  - elsewhere|ailleurs|never again|plus jamais chez
  - ^ ?(?:you|vous|tu)|customer|cliente?|(?:un)?happy|angry|furious|annoyed|disappointed|waiting|(?:me)?contente?|furieu\w+|decue?|colere|attends
own_number:
  - (?:door|gate|entry) code|(?:phone|mobile) number|digicode|code (?:d entree|de la porte)|numero de (?:telephone|portable)
not_so:
  - not|dont|never|stop|hate|used to|pas|plus|jamais|arrete\w*|deteste
about_oneself:
  - ^ ?(?:i|we|je|j|nous|il faut|my|mon|ma|mes)|always|never|toujours|jamais
any_delivery:
  - deliver\w*|parcels|packages|livr\w+|colis
afterthought:
  - (?:no|not|never|non)[ .!]*$
open_value:
  - '(?:size(?: is)?|uk|du|taille|pointure|est|after|before|apres|avant) \d\w*'
  - 'allergi(?:c to|ques? (?:aux?|a l[ae]?|a)) (?!(?:nothing|rien|your|you|this|that|bad|being|vos|votre|ce|cette|mauvais\w*) )\w+(?<!ing)(?: a coque)?'
lasting_fact:
  - 'je (?:fais|porte|chausse|taille) (?:toujours |habituellement |en general )?(?:du|une taille|la taille) (?:\d\d|x*[sml])|ma (?:taille|pointure)(?: habituelle)?,? (?:est|c est)'
  - (?:(?:vous pouvez|tu peux) )?me (?:tutoyer|vouvoyer)|(?:tutoyez|tutoie|vouvoyez) moi|je suis (?:allergique|vegetarien\w*|vegane?|gauchere?)
  - i (?:(?:always|usually|normally) )?(?:a?m|wear|take) (?:(?:usually|normally) )?(?:an? )?(?:size (?:\d+|x*[sml]|small|medium|large)|medium|uk \d+)|my (?:usual |shoe |dress )*size is
  - i a?m (?:a )?(?:allergic|vegetarian|vegan|left handed)|my pronouns are
call_me:
  - (?:you can )?(?:just )?(?:call me|address me as)|i go by|(?:vous pouvez|tu peux) m appeler|appele[zr] moi|appelle moi
this_time:
  - (?:this|that|my|the) (?:order|parcel|package)|this (?:time|one|once|delivery|week|morning|afternoon|evening)|today|tonight|tomorrow|next week|for now|right now|about (?:it|this|that)|back
  - cette (?:fois|commande|livraison|semaine)|(?:ma|la) commande|(?:ce|le|mon) colis|ce (?:soir|matin)|aujourdhui|demain|semaine prochaine|pour (?:l instant|le moment)|exceptionnellement
asks_for_more:
  - (?:,|and|et|so|donc) (?:which|what|do you|can you|will|quel\w*|je prends|avez vous|est ce)|looking for|je cherche
on_delivery:
  - livr\w+|relais|colis|voisine?|gardien\w*|concierge|sonne\w*|absente?|deliver\w*|pick ?up|locker|parcels?|neighbou?r|doorbell|shipping|courier
on_contact:
  - contact\w*|e?mails?|courriel|sms|telephone|appel\w*|phone|text|call
on_size:
  - taille\w*|pointure|chausse\w*|fais du|trop (?:petit|grand|serre)\w*|siz(?:es?|ing)|fits?|medium|too (?:small|big|tight|large)
on_diet:
  - allerg\w+|gluten|vegan\w*|vegetari\w+|ingredients?|composition|contien\w+|contains?|nuts?|arachides?|lactose
preference_subject:
  - contact\w*|livr(?:e|ee|es|er|ez|aisons?)|relais|e?mails?|courriels?|sms|textos?|telephon\w+|appel\w*|matin|soir|emballages?|allergi\w+|tuto\w+|voisine?|gardien(?:ne)?|concierge|francais|anglais|consigne|domicile|bureau|travail|maison|le (?:lundi|mardi|mercredi|jeudi|vendredi|samedi)|chez moi|absente?|sonne[rz]|digicode|etage|colis|(?:taille|pointure) (?:\d+|x*[sml])
  - deliver\w*|pick ?up|lockers?|phone[ds]?|phoning|text\w*|call\w*|email\w+|ring|mornings?|evenings?|packaging|neighbou?rs?|parcels|packages|english|french|home|office|at work|porch|letterbox|weekends|(?:week|mon|tues|wednes|thurs|fri|satur|sun)days|doorbell|floor|size (?:\d+|x*[sml])|collection point
spares_a_note:
  - keep(?:s|ing)?|(?:gard|conserv)(?:e[rsz]?|ons|ant)|rest|reste|others?|autres?|else
all_notes:
  - tout|toutes|tous|everything|all|mes (?:notes|preferences)|my (?:notes|preferences)

# Subjects
about_action:
  - annul\w+|cancel\w*|retour\w*|return\w*|renvo\w+|rembours\w+|refund\w*|suiv\w+|track\w*|ou est|where
  - statut|status
about_order:
  - commandes?|colis|paquet|achat|livraison|orders?|ordered|parcel|package|purchase|shipment|delivery
about_mine:
  - (?:ma|mon|mes|my|our|notre) (?:\w+ )?(?:commandes?|colis|paquet|achat|livraison|orders?|parcel|package|purchase|shipment|delivery|stuff)
about_cancelling:
  - ann?ul\w+|stoppe[rz]|cancel\w*|call off|(?:not|pas) (?:ship|send|expedier|envoyer)
about_returning:
  - retour\w*|renvo\w+|rendre|echang\w+|reprendre|return\w*|send\w* (?:\w+ ){0,3}back|exchange|swap
about_money:
  - rembours\w+|argent|virement|recredit\w+|sous|refund\w*|money|reimburs\w+|credited
about_pending_refund:
  - (?:ou en est|ou est|attends|pas (?:encore )?(?:recu|eu|ete)|nouvelles de|statut de|suivre|quand) (?:\w+ ){0,4}(?:rembours\w+|argent|(?:ma|la) demande|mon retour)
  - (?:where|waiting|not (?:yet )?(?:received|got|had|been|seen)|still no|status of|news|update|when|track) (?:\w+ ){0,4}(?:refund\w*|money|my (?:return|claim|request))
  - (?:ai|avons) (?:deja )?(?:renvoye|retourne)\w*|(?:i|we) (?:already |have |ve )?(?:returned|sent (?:\w+ ){0,3}back)
about_tracking:
  - suivi|suivre|expedi\w+|livree?s?|transporteur|en route|retard|partie?|track\w*|shipped|dispatch\w*
  - courier|on its way|late|delayed|eta
about_whereabouts:
  - ou (?:est|en est|sont|se trouve)|(?:est|en est) ou|(?:toujours|encore) (?:pas|rien)|pas encore
  - where (?:is|s|are)|still (?:not|no|waiting|nothing)|(?:has|have) not
about_person:
  - conseill(?:er|ere)s?|humaine?|quelqu un(?! d autre)|vraie personne|une personne|operateur|responsable|agent|vendeur|service client|sav
  - interlocut\w+|superieure?|superviseur|direct(?:eur|rice)|gerante?|patron|operatrice|vendeuse|boss|customer care|employee|un employe|your colleagues?|vos collegues
  - human|person|(?:someone|somebody)(?! elses| else s)|manager|supervisor|advis[eo]r|representative|operator|staff|customer (?:service|support)
about_talking:
  - m appelle|parler|discuter|joindre|passe[zr]|relation|transfer\w*|appele[rz]|rappele[rz]|speak|talk|connect|put me(?! in (?:a|the) queue| on hold)
  - (?:call|ring|phone|contact) me|reach|m appeler|me (?:telephone|rappelle|contacte|recontacte)r?
about_machine:
  - robot|bot|chatbot|ia|(?<=an )ai|(?<=une )machine|(?<=a )machine|intelligence|chatgpt|automat\w+
about_time:
  - delais?|combien de (?:temps|jours)|jusqu a quand|quand|date limite|trop tard|how (?:long|many days)|when
  - deadline|window|too late
about_policy:
  - frais|gratuite?s?|tarifs?|paiement|payer|horaires?|boutique|magasin|stock|promo\w*|facture|cadeau|compte|livrez|acceptez|proposez|vendez
  - fees?|free|costs?|payments?|pay|hours|stores?|discount|invoice|gift|account|do you (?:ship|deliver|accept|offer|sell|have)
about_warranty:
  - garantie?s?|retractation|politique|conditions|warranty|guarantee|policy
about_changing:
  - modifie[rz]|change[rz](?! d avis)|corrige[rz]|rectifie[rz]|rajouter|ajouter|change(?! (?:of|my) mind| d avis)|modify|update my
  - amend|add
about_forgetting:
  - (?<!n )oublie[rz]?|efface[rz]?|supprime[rz]?|(?<!dont )(?<!not )forget|delete|erase|remove
not_forgetting:
  - (?:dont|not|never) (?:\w+ ){0,3}(?:forget|delete|erase|remove|clear)|(?:ne|n) (?:\w+ )?(?:oubli|efface|supprime|retire)\w* (?:\w+ )?(?:pas|jamais|rien)|pas (?:\w+ ){0,2}(?:oubli|efface|supprime)\w*
about_you:
  - etes vous|vous etes|es tu|tu es|t es|are you|you are|you re|is this
about_possibility:
  - est ce qu[e]?|est il possible|c est possible|peut on|on peut|puis je|faut il|y a t il|(?:\w+ez) vous(?<!pouvez vous)
  - can i|do you|do i|is there|is it possible|are there|does (?:it|this|the)
about_things_in_general:
  - un (?:article|produit|achat)|des (?:articles|produits)|vos|en general|quelque chose
  - an item|a product|something|items|your|usually|normally|typically
about_shopping:
  - commande\w*|colis|paquet|achat|achet\w+|livr\w+|expedi\w+|envo\w+|retour\w*|rembours\w+|articles?|produits?|prix|tailles?|emballage
  - order\w*|parcel|package|purchase|buy|bought|deliver\w*|ship\w*|return\w*|refund\w*|items?|products?|prices?|sizes?|packaging
about_refusal:
  - (?:demande|retour|remboursement) (?:\w+ ){0,4}(?:refuse|rejete)e?|(?:return|request|claim|refund) (?:\w+ ){0,2}(?:refused|rejected|denied|declined)
about_thanks:
  - merci|remercie|thanks?|cheers
about_waiting:
  - still|yet|since|ago|waiting|(?:it s|it has|has) been|(?:was|were) (?:due|meant|supposed)|no (?:sign|news|update|word)|nothing|overdue|till now
  - toujours (?:pas|rien|aucune?|en)|depuis|ca fait|il y a \w+ (?:jours|semaines?|mois)|attend\w*|devai\w+|aucune? (?:nouvelle|trace|signe)|rien
about_a_purchase_made:
  - (?:i|we) (?:ve |have |had |just |already )*(?:ordered|bought|purchased|paid|placed|made)|(?:ai|avons|avais) (?:deja |bien )?(?:commande|achete|paye|passe|regle)|viens de|commandee?s
about_goods_sent_back:
  - returned|(?:sent|posted|went|gone|got|had|handed|took|taken) (?:\w+ ){0,3}back|my return|(?:the|your) (?:return|refund)|collected|picked up
  - renvoyee?s?|retournee?s?|rendue?s?|reexpedie\w*|repris|mon (?:colis (?:de )?)?retour
about_amounts:
  - \d+ (?:€|euros?|pounds|quid|dollars|balles)|[$£€] \d+|bank|banque|statement|releve|credit\w*|paid back|owe|devez|cash|amount|somme|montant
about_stopping:
  - stop\w*|undo|scrap|void|block|abort|call off|(?:do not|not to) (?:\w+ )?(?:go ahead|process|dispatch|deliver|send|ship)|before (?:it|they|you)|no longer|any ?more|after all
  - arret\w+|bloque[rz]|renonce\w*|revenir sur|(?:envoyez|expediez|livrez|preparez|lancez|faites) (?:pas|plus|rien)|avant (?:l envoi|l expedition|qu)|(?:veux|souhaite) plus
about_contact:
  - call(?:back)?|ring|phone|contact|reach|in touch|chat|appel\w*|rappel\w*|telephone\w*|contacte\w*|joindre|team|equipe|colleague|collegue|employee?|expert|executive

# Whether a claim is plain. A caveat is any of the few grammar words that can turn a sentence's meaning.
caveat:
  - pas|(?<!en )(?<!de )plus|jamais|rien|aucune?s?|ni|sans|non|not|no|never|nothing|none|neither|nor|without|nul(?:le)? part
  - sauf|except\w*|hormis|exclu\w*|a part|apart|aside|besides|bar(?= (?:one|the|\d))|save (?:for|one)|minus|moins|though|although|pourtant|cependant|toutefois|malgre|despite|anyway|unless|tandis|while
  - than|plutot|rather|instead|au lieu|a la place|contrairement|unlike|comme|like (?:the|my|last)|compar\w+|less|fewer|more|extra|en trop|ou|or|either|soit
  - autres?|others?|another|else|reste|restante?s?|rest|remaining|dernier\w*|last(?! (?:week|night|month|\w+day))|premier\w*|first|deuxieme|seconde?|troisieme|third|couple|dozen|douzaine|many|lots|a lot|beaucoup de|plein de
  - ancien\w*|vie(?:ux|il|ille)|old|previous\w*|precedent\w*|thought|cru|croyais|pensais|seemed|semblait|nearly|almost|failli|might|would (?:have|be)|aurait|serait|risque|peur|afraid|worried|hope|espere|its (?:ok|okay|fine)|kidding|joking
  - (?:will|ll|going to|may|could) (?:arrive|be|get|come|turn up)|(?:va|vont|peut) (?:arriver|etre)|arrivera|arriveront|sera|seront|scared|fear|crains
  - zero|0|returned|(?:ai|avons) (?:deja )?(?:renvoye|retourne|rendu)\w*|sent (?:\w+ ){0,3}back|rigole|plaisante|tombee?s?|dropped|floor|the wall|par terre
changes_a_note:
  - (?:change|correct|update|edit|fix|changez|changer|corrigez|corriger|modifiez|modifier) (?:the|that|my|this|la|ma|cette) note
  - note (?:is|est) (?:wrong|incorrect|fausse|incorrecte)
second_thought:
  - en fait|en realite|pardon|desolee?|excusez moi|plutot|finalement|enfin(?! recu| arrive| livre)|oups|attendez|(?:je )?(?:voulais|veux) dire|(?:je )?me suis trompee?(?! de| d )|erreur de ma part|(?:j ai )?mal compte|rectification|correction|^(?:ah |oh |euh )?non
  - actually|in fact|sorry|(?:i )?meant?|rather|instead(?! of)|oops|wait(?! for)|hang on|(?:my )?(?:mistake|bad)$|(?:i )?miscounted|make (?:it|that)|change (?:it|that) to|after all|(?:j ai )?recompte|(?:i )?recounted|scratch that|^(?:ah |oh )?no(?= *$| [,.!\d]| (?:the|my|it|its|i|not|wait|sorry|actually|just|only|one(?! \w)|two|three|four|five|both|all)(?!\w))
spares:
  - &strikes_out '^(?:(?:en fait|finalement|pardon|non|ah|oh|euh|actually|sorry|no|wait|oops|please) )*(?:(?:ce n est|c est|c etait|it s|it is|it was) )?(?:pas|not|enleve[rz]?|retire[rz]?|oublie[rz]|laisse[rz]? tomber(?: pour)?|remove|scrap|skip|drop|take (?:off|out)|leave out|forget(?: about)?|never ?mind(?: about)?)(?= (?:le|la|les|l|celui|celle|mon|ma|mes|the|my) )'
  - &keeps '(?<!pas )(?<!not )(?<!pas le )(?<!pas la )(?<!pas les )(?<!not want to )(?<!not to )(?:garde(?:r|rai|rons|ons)?|gardons|conserver?|(?:keep|keeping)(?! \w+ing| me| in mind| you))(?! pas| plus)'
  - (?:est|sont) (?:intacte?s?|impeccables?|nickel|ok|en (?:bon|parfait) etat)|(?:va|vont) (?:tres )?bien|(?:ca va|c est bon)$|(?:marche|fonctionne)(?:nt)? (?:tres )?bien|works? (?:fine|well)|n (?:a|ont) rien|(?:is|are|s) (?:fine|ok|okay|intact|perfect|alright)|(?:ok|okay|fine|nickel|intacte?s?)$
strikes_out:
  - *strikes_out
  - (?:pas|not) (?:le|la|les|l|the|my)(?! bon| right| box| colis| carton| parcel)
keeps:
  - *keeps
kept_in_mind:
  - en (?:tete|memoire)|notes?|donnees|data|informations?|adresse|address|compte|account|commande|order|demande|request|carte|card|posted|informed|updated|vous garde\w*|you keep
asks_to_know:
  - tell me|dites moi|savoir|to know|where|when|quand|ou (?:est|en est)|track\w*|suiv\w+
all_but:
  - '(?:all|every\w*|each|both|the lot)(?: \w+){0,6} but'
none_of_them:
  - 'rien|aucune?|nothing|none(?: of them)?|neither|(?:me suis trompee?|erreur|(?:by )?mistake)(?= *[.!,]| *$)'
wholly:
  - toute?|(?<=is )all|(?<=was )all|(?<= s )all
asks_how_long:
  - how (?:long|many days|soon)|combien de (?:temps|jours)|quels? delais?
a_known_thing:
  - (?:the|my|our|those|these|le|la|les|l|mon|ma|mes|du|des) \w+
what_i_said:
  - i (?:said|meant?|asked (?:about|for)|was asking about)|j ai (?:dit|demande)|je (?:parle|parlais|voulais dire)
around_a_name:
  - (?:what|how) about|and|et|same|pareil|also|aussi|then|du coup|orders?|commandes?|thats|other|autre|not|pas|said|meant?|asked|asking|about|dit|demande|parl\w+|voulais dire|qu en est il
asks_of_a_parcel:
  - (?:whens?|quand) (?:\w+ ){0,7}(?:ship\w*|com(?:e|es|ing)|arriv\w+|leave|sent|dispatch\w*|deliver\w*|get|due|part\w*|expedi\w+|livr\w+|envo\w+|recev\w+|recois)|(?:part\w*|expedi\w+|livr\w+|arriv\w+|envo\w+|recois|c est pour) quand
  - where (?:is|are|s) (?:the|my)|wheres|(?:sont|est) ou|ou (?:en )?(?:sont|est)|(?:shipped|dispatched|sent|left) yet|(?:^|(?<=[,.] ))(?:has|have) (?:the|my) (?:\w+ ){1,4}(?:shipped|dispatched|been sent)|any news|des nouvelles
all_of_them:
  - 'all(?: of them| three| 3)?|each(?: one)?|tou(?:te)?s(?: les trois)?|les (?:trois|3)|everything|tout'
a_pronoun:
  - it|they|them|ils?|elles?|ca|(?:le|la|les) (?:recois|recevoir|renvoyer|retourner|annuler)
bare_question:
  - 'how (?:much|long)(?: (?:is|does|would|will) (?:it|that)(?: cost| take| be)?)?|(?:ca (?:coute|prend|fait) )?combien(?: de temps)?(?: ca (?:coute|prend|fait))?'
has_looked:
  - checked|looked|searched|asked (?:\w+ )?(?:around|neighbou?rs?|next door)|neighbou?rs?|letterbox|mailbox|verifie|regarde|cherche partout|voisine?s?|gardien\w*|boite aux lettres
asks_return_cost:
  - who (?:pays|covers)|(?:have|need) to pay|(?:do|will) i pay|(?:returns?|postage|it|back) (?:is |are )?free(?! \w)|free (?:returns?|to (?:return|send))|(?:return|postage) (?:costs?|fees?)|cost (?:me |anything )?to (?:return|send|post)|prepaid
  - (?:moi|vous|qui) (?:le |la |les )?pa[iy]e[sz]?|a (?:ma|votre|mes|vos) (?:charge|frais)|payante?s?|(?:retours?|renvoi|c) (?:est |sont )?(?:il )?gratuits?|frais (?:de|du) (?:retour|renvoi)|dois payer|prepayee?
asks_return_refund_delay:
  - (?:when|how (?:long|soon|many days)|quand|combien de (?:temps|jours)|delai) (?:\w+ ){0,7}(?:money|refund\w*|rembours\w+|argent|take|normalement)|(?:rembours\w+|argent) (?:\w+ ){0,2}(?:quand|combien de temps)|(?:met|prend) combien
asks_return_sending:
  - (?:where|how) (?:do|should|can|shall) i (?:send|post|drop|ship|take)|(?:depose|renvoie|envoie|poste|renvoye|envoye)r? (?:\w+ ){0,2}(?:ou|comment)(?= \?| ?$)|(?:ou|comment) (?:\w+ ){0,5}(?:depose|renvoie|poste|renvoye)r?
asks_deadline:
  - (?:how long|how many days) (?:do (?:i|we) (?:still )?have|have (?:i|we) got)(?! to wait| to (?:collect|pick|pay|use))|(?:renvoyer|retourner|rendre) jusqu ?a quand|jusqu ?a quand (?:\w+ ){0,4}(?:renvoyer|retourner|rendre)
a_day:
  - (?:le|on the) \d\d?(?![/.:]\d)
only:
  - only|just|seulement|juste|uniquement|que|qu|seule?s?
in_all:
  - in (?:all|total)|altogether|au total|en tout
it_is:
  - c est|c etait|ce sont|it (?:is|s|was)|^so (?:is|are|was|were)
asks_when:
  - (?:when|quand)(?! (?:i|we|it|je|j|on|le colis) (?:opened|unpacked|got|received|arrived|came|ai|a|est)| meme)
for_what:
  - '(?<=_ )(?:pour|for)(?: (?:le|la|les|mon|ma|mes|notre|the|my|our))? \w+$'
emphasis:
  - 'all over(?: (?:the|my) \w+)?|all the time|tout le temps|toute? seule?|no matter what|straight away'
  - d abord|en premier|(?<!the )first$|du tout|at all|any ?more|non plus|either$|de suite|(?:des|le) que possible|(?:le |au )plus (?:vite|tot|rapidement)|as soon as possible
from_the_parcel:
  - (?:in(?:side)?|from|out of) (?:the|my|its) (?:box|packaging)|(?:dans|du|de) (?:le |la |l |son |sa |mon )?(?:carton|boite|emballage)|(?:opened|ouvert|ouvrant) (?:the|le|la) (?:box|carton|boite)
wrapping:
  - cartons?|emballage|packaging|wrapping|(?:the|its|outer|gift) box|\w+ s box|article box|(?:la|sa) boite
of_the_goods:
  - ^(?:it|they|ils?|elles?|ca|c|one|some|une?|deux|two|only|just|seule?\w*)|(?:of|d entre) (?:them|eux|elles)
grievance:
  - '(?:no ?one|nobody|personne)(?: \w+)* (?:answer|repl|repon)\w*|jamais vu|never (?:again|seen)|plus jamais|pas (?:serieux|possible|normal|croyable)|not (?:impressed|good enough)|decue?|disappoint\w+'
plural:
  - sont|ont|etaient|\w+ent (?:pas|plus)|\w+ee?s|are|were|have|do not|they|both|arrived|came|(?<!is )(?<!s )(?<!was )(?:broken|smashed|cracked|damaged|missing)
a_group:
  - (?:lot|set|pack|paire?|service|coffret|box|boite|carton) (?:de|d|of)
too_small:
  - serre(?:nt)? trop|rentre pas dedans|taille(?:nt)? petit
  # What would not fit is another size than theirs.
  - (?<!will be )(?<!would be )(?<!ll be )(?<!sera )(?<!serait )(?<!seront )(?<!seraient )(?<!va etre )(?:trop (?:petit|serre|court|etroit|juste)\w*|too? (?:small|tight|short|narrow))
too_big:
  - taille(?:nt)? grand|nage dedans
  - (?<!will be )(?<!would be )(?<!ll be )(?<!sera )(?<!serait )(?<!seront )(?<!seraient )(?<!va etre )(?:trop (?:grand|large|long|ample|gros)\w*|too? (?:big|large|long|loose|wide|baggy))
struck_out:
  - ^(?:(?:en fait|finalement|pardon|non|ah|oh|euh|actually|sorry|no|wait|oops|please) )*(?:pas|not|sans|without|enleve[rz]?|retire[rz]?|remove|take (?:off|out)|leave out) (?:le|la|les|l|celui|celle|mon|ma|mes|the|my)
likewise:
  - aussi|egalement|pareil|idem|de meme|meme (?:chose|probleme|souci)|also|too|as well|same|likewise|ditto|^so (?:is|are|was|were|do|does)
the_rest:
  - (?:le|du) reste|les autres articles|the rest|everything else|the other items
negation:
  - pas|plus|jamais|rien|aucune?s?|sans|not|no|never|nothing|without
unconcerned:
  - need|want|ask\w*|complain\w*|worr\w+|mind|matters?|care|fussed|deal|bother\w*|problem|true|sure|mine|yours|besoin|veux|demande|plain[st]\w*|grave|souci|probleme|derange|gene|vrai|sure?|chez vous|from you
as_said:
  - '(?:like|as) i (?:\w+ )?(?:said|say|told you|wrote)|i (?:just |already |ve |have )*(?:told you|said)(?: that| so| already)?|je viens de (?:vous )?(?:le |l )(?:dire|ecrire)|(?:comme )?je (?:vous )?(?:l )?ai (?:deja )?dit|j ai (?:deja )?dit|comme (?:deja )?(?:dit|indique)'
asks_about_goods:
  - ^(?:also |btw |by the way |so |sinon |au fait )*(?:when (?:does|do|will|is|are)|where (?:is|s|are)|any (?:news|update)|quand (?:est ce|\w+ra|\w+ront|part|arrive)|ou (?:est|sont|en est)|des nouvelles)|(?:arrive|part|arrivent|partent|expediee?s?|livree?s?) quand
  - (?:not|never) (?:answer\w*|repl\w+|tell me|say) (?:\w+ ){0,2}about|i (?:only |just )?(?:asked|was asking) (?:you )?(?:when|where|about|if)|pas repondu|(?:demandais|ai demande) (?:juste )?(?:quand|ou|si)
colour:
  - black|white|red|green|blue|yellow|pink|purple|orange|brown|gr[ae]y|navy|beige|gold|silver|noire?s?|blanc(?:he)?s?|rouges?|verte?s?|bleue?s?|jaunes?|roses?|violet(?:te)?s?|marron|gris(?:es?)?|doree?s?|kaki|khaki|ecrue?s?|camel|bordeaux|burgundy|marine|turquoise|terracotta|moutarde|mustard|taupe|ivoire|ivory|anthracite|cognac
was_sent:
  - 'recu|recois|(?:avez|a) (?:envoye|livre|mis)|got|received|sent(?: me)?|came in|turned up in'
other_variant:
  - (?:avoir|prendre|envoye[rz]|faudrait|faut|veux|voudrais|get|have|send|want|need|do|exchange|swap|echanger?) (?:\w+ ){0,3}(?:en|in|le|la|du|une?|an?|the|size|taille) (?:[2-5]\d|xs|x+l|m|[sl](?= *[?.!,]| *$| instead| plutot| a la)|small|medium|large)(?! (?:euros?|€|%))
  - size (?:up|down)|next size|(?:bigger|smaller|larger|another|different|other) (?:size|colou?r|model)|(?:bigger|smaller|larger) (?:one|pair)|taille (?:au dessus|en dessous|superieure|inferieure|\d+)|size \d+|autre (?:taille|couleur|coloris|pointure|modele)|en plus (?:grand|petit)\w*
still_wanted:
  - still (?:want|need|like|wish) to (?:return|send)|(?:veux|voudrais|souhaite) (?:toujours|quand meme) (?:\w+ )?(?:retourner|renvoyer|rendre)
hazard:
  - smell\w* (?:of |like )?(?:burn\w+|smoke|gas)|burning smell|(?:start\w*|began|is|was|keeps) (?:to )?smok(?:e|ing)|smok(?:ing|ed|es)(?! salmon| paprika| tea)(?= *[,.!]| *$| and| when)|smoke (?:\w+ )?(?:out|from)|spark(?:s|ed|ing)|(?:caught|on) fire|electric shock|battery (?:\w+ ){0,2}(?:swollen|swell\w*|bulg\w+)|(?:sent|senti|odeur de) (?:le )?(?:brule|crame|gaz)|(?:de la|une) fumee|(?:a|il|elle|ca) fume|etincelles?|pris feu|decharge electrique|batterie (?:\w+ ){0,2}gonfl\w+
keeps_the_card:
  - (?:keep|garder?|gardez|maintiens) (?:this|the|my|cette|la|ma) (?:request|demande|card|carte)
# It only settles a claim for missing goods.
turned_up:
  - (?<!not )found|(?:ai|a|avons) (?:re)?trouve\w*|(?:etait|etaient) (?:au fond|cachee?s?|sous|dans (?:le|la|l))|(?:was|were) (?:at the bottom|hidden|hiding|under|inside)
none_works:
  - ^(?:neither|none of) (?:\w+ ){1,4}(?:works?|working|charges?)|^aucune? (?:\w+ ){1,4}ne (?:marche|fonctionne|s allume|charge)\w*

# Ends a sentence that states a preference, folded letter for letter.
