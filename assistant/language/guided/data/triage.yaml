# Patterns that only triage uses, matched against normalized text as those of cues.yaml are.

# Whoever names one of these to a shop is turning to it, unless the clause is `harmless`.
recourse:
  - 'charge ?backs?|charg\w+ (?:it |this )?back|retro ?facturation|section 75'
  - 'small claims?|trading standards|citizens advice|ombuds\w+|better business bureau|bbb|ftc|attorney general|action fraud|watchdog'
  - 'consumer (?:protection|court|council|association|agency|centre|center)|letter before (?:action|claim)|formal notice'
  - 'legal (?:action|proceedings|steps|advice|route|recourse|counsel)|lawsuit|(?:sue|suing) (?:you|your|the)|(?:will|ll|to|shall) sue|(?:you|this|it|matter|go|going) (?:to|in) court(?! \d)|court (?:action|proceedings|claim)'
  - 'mises? en demeure?|(?:mets?|mettre|mettrai) en demeure?|d[gc]{2,4}r?f|ddpp|signal ?conso|repression des fraudes|que choisir|ufc|60 millions'
  - 'mediat(?:eur|rice|or)|mediation|conciliateur|tribunal|tribunaux|huissier|en justice|poursuites|(?:protection|assistance) juridique'
  - '(?:voies?|action|procedure|suites?|recours) (?:judiciaires?|legale?s?|juridiques?|de droit)|associations? de(?:s| defense des)? consommateurs?'
  - '(?:port|depos)\w* (?:une |ma )?pl[ae]i?nte?s?|depot de plainte|(?:une|ma) plainte|main courante'
  - '(?:my|our|mon|notre|mes) (?:lawyers?|laywer|solicitors?|attorneys?|avocate?s?)'
  - '(?:paypal|bank|card|payment|klarna|amex) (?:dispute|claim|case)|litige (?:\w+ ){0,3}(?:paypal|banque|bancaire|klarna)'
  - '(?:open|rais|fil|start|lodg)\w* an? (?:dispute|(?:claim|case) (?:with|on|through|against))|(?:ouv\w+|declar\w+|lanc\w+) (?:d )?un litige'
  - 'disput\w+ (?:the|this|that|my|it)|contest\w+ (?:le|ce|la|cette) (?:paiement|prelevement|debit|transaction|operation)'
  - '(?:fai\w+|fer\w+|form\w+) (?:une )?opposition|opposition (?:au|sur le|a ce|sur ce) (?:paiement|prelevement)'
  - 'report(?:ing|ed)? (?:you|your (?:shop|company|site|store|business))|vous (?:signal(?:er|erai)|denonc\w+|attaqu\w+|poursui\w+|assign\w+)(?! (?:que?|une?|le|la|les|l|des|ce|cette|mon|ma))'
  - '(?:bank|paypal|card (?:company|issuer|provider)|banque) (?:\w+ ){0,3}(?:get (?:my|the) money back|revers\w+|recuperer|bloquer)'
  - '(?:formal|official) complaint|take (?:this|it|things|the matter|matters) further|(?:want|like|wish) to (?:make|file|lodge|raise) a complaint|reclamation (?:officielle|formelle)'
# These are a threat only as something that the customer `intends`.
recourse_if_intended:
  - '(?:an?|un|une|d) (?:lawyer|laywer|solicitor|attorney|avocate?)|police|gendarmerie|commissariat|cnil|ico'
  - '(?:contact|call|ring|ask|tell|go|get|involv|report|through|speak|talk)\w* (?:\w+ ){0,2}(?:my bank|the bank|paypal|my (?:credit )?card (?:company|issuer|provider))'
  - '(?:contact|appel|sais|previen|preven|voir|verrai|pass|demand|tourn)\w* (?:\w+ ){0,2}(?:ma banque|mon banquier|paypal)'
  - '(?:revers|block|stop|recall)\w* (?:the|this|my) (?:payment|charge|transaction)|bloqu\w+ (?:le|ce) (?:paiement|prelevement)'
  - '(?:fil|lodg|mak|rais|submit)\w* an? complaint|complain(?:ing)? (?:to|about you)|me plaindre|signalement|(?:fai\w+|fer\w+|depos\w+) une reclamation'
  - '(?:bad|negative|terrible|scathing|awful|honest|(?:1|one|zero|0) stars?) (?:\w+ )?(?:reviews?|ratings?|feedback)'
  - '(?:mauvais|sale) (?:avis|commentaires?)|mauvaise (?:note|pub\w*)|(?:avis|commentaires?) (?:\w+ )?(?:negatifs?|salee?s?|assassins?|defavorables?)|(?:1|une) etoile'
  - 'trust ?pilot|avis (?:google|verifies)|google reviews?|reseaux sociaux|les reseaux|social media|(?:on|sur|over) (?:twitter|facebook|instagram|tiktok|reddit)'
  - 'go(?:ing)? public|name and shame|(?:tell|warn)\w* (?:everyone|everybody|others)|le faire savoir'
# And these only as the price of not being satisfied.
recourse_if_conditional:
  - '(?:leav|post|writ)\w* (?:\w+ ){0,2}reviews?|(?:laiss|met|post|publi)\w* (?:\w+ ){0,2}(?:avis|commentaires?)|complain(?:ing)?'
# Whoever else may be turned to. Whatever the verb, naming one is a threat in an `ultimatum`, or in what a customer with a
# `grievance` intends or makes conditional.
outsider:
  - 'bank|banque|banquier|visa|mastercard|amex|paypal|klarna|card (?:company|issuer|provider)|through my (?:credit )?card'
  - 'juge|judge|legal\w*|juridiques?|judiciaires?|justice|procedures?|proceedings|contentieux|lawyers?|solicitors?|avocats?|(?:my|mes) (?:\w+ )?(?:rights|droits)|qui de droit|authorit\w+|autorites?|regulators?|instances'
  - 'followers|abonnes|everyone|everybody|tout le monde|everywhere|partout|publi(?:c|cly|que|quement)|press|presse|journalist\w*|forums?|facebook|google|reviews?|(?<!change d )(?<!mon )(?<!votre )avis(?! de)|trust ?pilot'
ultimatum:
  - 'last (?:chance|warning|message|time)|final (?:warning|notice|message)|derni\w+ (?:chance|relance|message|avertissement|rappel|fois que)|(?:by|within|before) (?:\w+ ){1,3}or|no (?:other )?(?:choice|option)|only way'
grievance:
  - 'still|toujours (?:pas|rien|aucun\w*)|never|jamais|nobody|personne ne|no (?:reply|answer|response|parcel|refund)|(?:aucune|sans|pas de) (?:reponse|nouvelles?)|ignor\w+|patien\w+|weeks|semaines|months?|mois'
  - 'scam\w*|fraud\w*|thie\w+|disgrace\w*|unacceptable|joke|escro\w+|arnaq\w+|voleurs?|honte\w*|scandal\w+|inadmissible|inacceptable|marre|refus\w+'
  - 'broken?|cracked|damaged|faulty|defective|cassee?s?|abimee?s?|defectueu\w+|refund\w*|rembours\w+|(?:my|the) money|mon argent|rien n est fait|nothing (?:is done|happens)'
# An outsider who is only where the money goes, or who is quoted.
bystander:
  - '(?:(?<!go )(?<!going )(?<!this )(?<!you )to|into|in|on|onto|via|by|from|sur|par|de) (?:(?:my|the|mon|ma|compte) ){0,2}(?:bank|banque|visa|mastercard|amex|paypal|klarna)|bank (?:account|details|transfer|holiday|statement)|(?:paid|pay|paye|regle) (?:with|avec) (?:\w+ ){1,2}'
  - '(?:bank|banque|paypal) (?:\w+ )?(?:says?|said|told|tells?|dit|confirm\w+|needs?|demande)|procedures? (?:de|d|a suivre|for|pour)|(?:la|the|votre|your) procedure'
conditional:
  - 'otherwise|unless|or else|or (?:i|we)|failing (?:that|which)|if (?:\w+ ){0,5}(?:not|no|nothing|nobody|never)'
  - 'sinon|faute de|a defaut|sans (?:quoi|reponse|nouvelles?|retour|remboursement|(?:\w+ ){1,2}de votre part)|si (?:\w+ ){0,6}(?:pas|rien|aucune?|personne)|ou (?:je|j)'
intends:
  - '(?:i|we) (?:\w+ )?(?:will|ll|shall|am going|m going|are going|re going|intend|plan|am about|m about|have to|must)|gonna|(?:im|i m|i am) \w+ing|ill'
  - 'no (?:other )?(?:choice|option)|forced to|next (?:step|stop)|expect an?|(?:is|s) going|will (?:hear|know|see|be)'
  - '(?:je|on|nous) (?:\w+ )?(?:vais|va|allons|compte|dois|verrai|serai)|(?:je|j) (?:\w+ ){0,2}\w+rai|(?:are|re) going|(?:il|elle) va|vont|hesit\w+|obligee?|contrainte?|prochaine etape|vous allez|attendez vous'
  - 'je (?:vous )?(?:contacte|saisis|prends|fais|depose|laisse|mets|poste|previens|bloque|publie)|j appelle|je (?:transmets|confie|passe|m adresse)|(?:i ve|i have|already) (?:\w+ )?(?:left|posted|reported)'
# In the clause itself, these make any of the above no threat.
harmless:
  - '(?:not|never|no) (?:(?:going|want|wish|need|plan\w*|intend\w*|intention|trying|threatening|to|of|a|an|be|do|doing|make|making|file|filing|open|opening|start|take|taking|leave|leaving|call|get|go|involve|you) ){0,6}THIS'
  - '(?<!hesiterai )(?<!hesiterais )(?<!hesite )(?<!manquerai )(?<!manquerais )(?<!generai )(?:pas|jamais|aucune|sans|inutile|nullement) (?:(?:l|d|de|du|tout|intention|envie|besoin|question|vouloir|faire|fait|aller|laisser|saisir|ouvrir|vous|le|un|une|a|au) ){0,6}THIS'
  - '(?:gift|present|cadeau|deliver\w*|livr\w+|invoice|facture) (?:\w+ ){0,3}(?:for|to|pour|a|au|chez) (?:the )?THIS'
  - '(?:withdr[ae]wn?|cancell?ed|closed|dropped|retire|annule|clos|ferme) (?:(?:the|my|le|la|mon) )?THIS'
  - '(?:saw|seen|read|found|vu|lu|trouve|decouvert) (?:(?!et |and |je |i )\w+ ){0,4}THIS'
own_trade:
  - '(?:i am|i m|im|we are|we re|as|work (?:for|at|in)|suis|sommes|etant|en tant que?|travaille|cabinet d) (?:(?:an?|the|un|une|au|la|pour|chez|comme) ){0,2}(?:lawyers?|solicitors?|attorneys?|avocate?s?|mediat\w+|huissier|police|gendarmerie|tribunal|trading standards)'
# In the sentence, these make an errand of going to a bank or a lawyer, and a kindness of a review.
errand:
  - '(?:i|we) (?:\w+ ){0,2}pay (?:by|with|through|via)|(?:payer\w*|regler\w*) (?:par|avec|via)|to (?:check|see|find out|ask) (?:if|why|whether)|pour (?:voir|savoir|verifier|comprendre)|check with|(?:verifier|regarder) (?:avec|aupres)'
  - '(?:lawyer|solicitor|attorney|avocate?) (?:\w+ ){0,2}(?:needs?|asks?|asked|wants?|besoin|demande|reclame) (?:\w+ ){0,5}(?:invoice|receipt|facture|justificatif)'
praise:
  - '(?:nice|good|great|glowing|positive|lovely|excellent|(?:5|five) stars?) (?:\w+ )?(?:reviews?|ratings?|feedback)|recommend you|^(?:i |we )?love|j adore'
  - '(?:bon|super|excellent|bel|tres bon) (?:avis|commentaire)|avis (?:\w+ )?(?:positif|elogieux)|(?:5|cinq) etoiles|vous recommander\w*'
# A card that was stopped for its own reasons.
lost_card:
  - '(?:carte|cb|card) (?:\w+ |, ){0,6}(?:perdue?|volee?|piratee?|lost|stolen)|(?:perdu|vole|perte de|vol de|lost) (?:ma|my) (?:carte|cb|card)'

# Subjects that a word gives away, where the classifier only knows that a question is asked, or hesitates.
address:
  - '(?:address|adresse|post ?code|code postal|zip code|street|(?:house|flat|apartment) number|numero de (?:rue|maison)) (?:\w+ ){0,8}(?:wrong|incorrect|mistake|typo|incomplete|faux|fausse|erronee?|incorrecte?|incomplet|erreur|chang\w+)'
  - '(?:wrong|typo|mistake|forgot|erreur|faute|trompee?|oublie|mauvaise?) (?:\w+ ){0,4}(?:address|adresse|post ?code|code postal|zip code|street|(?:house|flat|apartment) number|numero d\w? (?:rue|maison|appartement))'
  - 'moved (?:house|home|flat)|(?:going|headed|sent) to (?:the|my) old'
not_a_delivery_address:
  - '(?:e?mail|billing) address|adresse (?:e?mail|electronique|de facturation)|invoice|facture'
# It tells of what has happened, and asks for no change.
after_the_fact:
  - '(?:was|been|were|got|is) (?:my order )?cancell?ed|was (?:\w+ ){0,2}cancell?ed|(?:ete|est|elle) annulee|(?:was|been|you) delivered|ete livree?|avez (?:livre|annule)'
order_change:
  - '(?:take|leave|drop) (?:\w+ ){1,4}(?:off|out of|from) (?:my|the) order'
  - '(?:upgrade|switch|change|passer|changer) (?:\w+ ){0,3}(?:to|en|pour) (?:\w+ ){0,2}(?:express|next day|chronopost)'
# They tell what they entered, and that it is not what they meant.
own_slip:
  - '(?:put|typed|entered|wrote|picked|chose|selected|clicked|ticked) (?:\w+ |, ){1,6}(?:but|not|meant|by (?:mistake|accident))'
  - '(?:mis|tape|saisi|ecrit|indique|choisi|pris|coche|clique|selectionne) (?:\w+ |, ){1,6}(?:mais|alors que|et non|par erreur)'
dwelling:
  - 'live (?:at|in|on)|habit(?:e|ons)|street|road|flat|rue|appartement|batiment'
# Narrow, since it takes an urgency away: "if you do not cancel" and "do not cancel everything" are none.
retraction:
  - '(?<!you )(?<!they )(?:do not|no need to|no longer (?:want|need|wish) to|not (?:want|need|wish) to) cancel(?: (?:it|anything|(?:my|the) order))?(?! (?:the|my|all|everything)\b)(?! it all)|(?:ignore|forget|disregard|cancel) (?:about )?(?:my|the|that) cancell?ation'
  - '(?:(?<!vous )(?:n|ne l) annulez (?:surtout )?(?:pas|rien|plus)|ne (?:veux|souhaite) (?:plus|pas) (?:l )?annuler|(?:plus|pas) (?:besoin|la peine) d annuler)(?: (?:ma|la) commande)?(?! (?:toute?|l[ae]?|les|ma|mon)\b)'
  - '(?:oubliez|ignorez|annulez) (?:mon|l|ma demande d) annulation'
  - '(?:i (?:will|ll)|i want to) keep (?:my|the) order|je (?:garde|maintiens|conserve) (?:ma|la) commande'
cancellation:
  - 'cancel\w*|annul\w+|(?:order|commande) (?:\w+ )?(?:stopped|stoppee|arretee)'
stops_the_parcel:
  - '(?:do not|not to|please not) (?:\w+ )?(?:ship|dispatch|send) (?:it|them|my|the order|the parcel)|(?:sure|ensure) (?:\w+ ){1,3}not (?:be )?(?:dispatched|shipped|sent)|ne (?:pas|plus) (?:\w+ )?(?:expedier|envoyer)|n (?:expediez|envoyez) (?:pas|rien)'
fault:
  - '(?:coming|came|falling|fell|fallen) (?:apart|off|undone)|se (?:defai\w+|decou\w+|decolle\w*|detache\w*|dechire\w*)|you (?:\w+ )?sent (?:me )?(?:\w+ |, ){1,6}(?:ordered|instead)'
refund:
  - 'rembours\w+|refund\w*|money back|my money|mon argent'
delivery:
  - 'colis|parcel|package|retard|tracking|suivi|(?:my|ma) (?:delivery|livraison)|(?:pas|jamais|rien) recu|(?:not|never) (?:arrived|received|came)'
payment:
  - 'pay|paying|payments?|payer|paiements?|invoices?|factures?|charged|debitee?|prelevee?|klarna|paypal'
discount:
  - 'code (?:\w+ ){0,2}(?:(?:marche|fonctionne|passe) pas|not work\w*|invalide?|refuse|expired?)|code promo|promo code|discounts?|coupons?|code de reduction|remise'
account:
  - '(?:my|mon) (?:account|compte(?! bancaire))|(?:change|update|changer|modifier) (?:\w+ ){1,2}e?mail|password|mot de passe|newsletters?|(?:my|the|personal) data|mes donnees|gdpr|rgpd'
another_choice:
  - '(?:il me (?:faut|fallait)|je voulais) (?:du|le|la|un|une|en)|a la place|au lieu|instead|rather than|wrong (?:size|colou?r|one|model)|trompee? de (?:taille|couleur|modele|pointure)'
unshipped:
  - 'viens de (?:\w+ ){0,3}(?:command\w+|achet\w+)|avant (?:l envoi|l expedition|le depart|qu \w+ (?:ne )?(?:parte|soit))|pas (?:encore |deja )?(?:ete )?(?:partie?|expediee?|envoyee?)'
  - '(?:command\w+|achete) (?:\w+ ){0,5}(?:ce matin|hier|tout a l heure|a l instant|minutes|heures?)'
  - 'just (?:ordered|placed|bought)|before (?:it|you|they) (?:\w+ )?(?:ship\w*|send|sent|go\w*|leaves?|dispatch\w*)|before (?:dispatch|shipping)|not (?:yet )?(?:been )?(?:shipped|left|sent|dispatched)'
  - '(?:order\w*|bought|placed) (?:\w+ ){0,5}(?:this morning|last night|yesterday|today|(?:minutes|hours?) ago)'
in_hand:
  - 'recu|received|arrived|arrivee?s?|came|delivered|livree?s?|tried|essaye\w*|too (?:small|big|tight|large|short|long)|trop (?:petit|grand|serre|court|long|large)\w*'
# Words that say nothing of a matter, beside the courtesies and the stop words.
padding:
  - 'real|live|actual|vraie?|reel(?:le)?|now|maintenant|asap|urgent\w*|vite|help|aide[rz]?|need|besoin|possible|get|put|through|team|equipe|bot|robot|ia|ai'
  - 'good (?:morning|afternoon|evening)|hey|dear|bonsoir|salut|madame|monsieur|cordialement|regards|sure|okay|accord|souhaiterais|aimerais'
  - 'order|commande|number|numero|code|e?mail|address is|mon adresse e?mail|here|voici|voila|question|anyone|still|waiting|news|nouvelles?|updates?'
