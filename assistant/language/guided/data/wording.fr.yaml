# What the guided model says in French; see wording.en.yaml. Type plain spaces and apostrophes: they are typeset
# on loading. A product title has no known gender, so nothing may agree with one.

hello: Bonjour !
hello_by_name: Bonjour {name} !
listening: Je vous écoute.
menu: "Voici ce que je peux faire pour vous :"
welcome: Avec plaisir. Je reste à votre disposition.
glad: Cela fait plaisir à lire, merci de nous le dire.
bye: Au revoir, et bonne journée.
okay: Très bien. Je reste à votre disposition.
nothing_done: Merci pour votre message. Si vous attendez quelque chose de ma part, dites-moi quoi.
one_order_first: Prenons une commande à la fois, en commençant par celle de votre choix.
dropped: Entendu, restons-en là. Je reste à votre disposition.
i_am_a_bot: >-
  Je suis un assistant automatique et guidé, pas une personne. Je reconnais les demandes courantes sur les commandes,
  les retours et les remboursements, et je réponds d'après les données de la boutique.
not_understood: Pardon, je n'ai pas compris.
tell_me_more: Dites-m'en un peu plus, je ferai de mon mieux.
not_sure: Je ne sais pas exactement ce que vous souhaitez.
off_topic: Pardon, cette demande m'échappe. Je ne connais que les commandes de cette boutique.
still_lost: Pardon, je n'ai toujours pas compris.
offer_person: Je peux vous mettre en relation avec un conseiller si vous le souhaitez.
contact_shop: Merci de contacter directement la boutique.
no_person: Je ne peux pas vous passer un conseiller depuis cette conversation.
handed_off: J'ai transmis notre conversation à un conseiller.
cannot: Je ne peux pas faire cela ici.
prove_address: Pour cela, je dois m'assurer que c'est bien vous. Confirmez votre adresse e-mail ci-dessous, et je reprends aussitôt.
cannot_change: Je ne peux pas apporter moi-même ce changement à une commande ou à sa livraison.
do_not_know: Je ne connais pas la réponse à cette question, et je préfère ne rien inventer.
confirm_on_card: Merci de confirmer sur la carte ci-dessus.
send_the_rest: Si votre message contenait une autre demande, merci de me la renvoyer.

# Ce que seule l'équipe peut régler
ask_person: Souhaitez-vous que je vous mette en relation avec un conseiller ?
person_button: Pour l'aide d'un conseiller sur ce point, appuyez sur « {button} ».
apology: Toutes mes excuses. Ce n'est visiblement pas le service que vous attendiez, et je ne suis qu'un assistant automatique.
complaint: Je suis désolé de ce qui s'est passé, et merci de nous le signaler. Votre réclamation mérite d'être transmise à un conseiller.
cannot_trace: >-
  Je regrette que ce colis ne vous soit pas parvenu. Je ne peux pas ouvrir d'enquête auprès du transporteur : il faut un conseiller.
overdue: Si vous l'attendez encore, je le regrette. Je n'ai pas de date plus récente, et je ne peux pas relancer l'envoi moi-même.
no_delivery_date: Je n'ai pas de date de livraison à vous donner.
cannot_check_amount: >-
  Je ne peux ni voir votre compte bancaire, ni corriger un montant. Si un chiffre vous semble faux, un conseiller peut le vérifier.
details_for_staff: Je regrette de ne pas pouvoir régler cela moi-même. Un conseiller peut s'en occuper, et verrait tout ce que vous avez écrit ici.
cannot_compensate: Je ne peux accorder ni geste commercial ni remise. Seul un conseiller peut en décider.
cannot_discount: Je ne peux pas appliquer un code ou une baisse de prix à une commande déjà passée. Un conseiller peut l'examiner.
cannot_payment: Je ne peux ni consulter ni corriger un paiement moi-même.
cannot_invoice: Je ne peux ni envoyer ni modifier une facture moi-même.
cannot_account: Je n'ai pas accès à votre compte sur le site de la boutique, ni à ses réglages ou à ses envois d'e-mails.
own_data: Je ne peux ni effacer ni exporter vos données moi-même. Après connexion, ouvrez « Vos données » dans le menu.
cannot_stock: Je ne vois ni le stock de la boutique, ni les dates de réassort.

# À la place d'une réponse déjà envoyée
nothing_more: Je n'ai rien à ajouter à ma réponse précédente, et je ne peux pas aller plus loin moi-même.
nothing_new: Le dossier n'indique rien de nouveau depuis ma réponse, et je ne peux pas en savoir plus moi-même.
still_failing: "Cela ne fonctionne toujours pas de mon côté, je n'ai donc pas encore de réponse."
same_page: Ce que j'ai de plus proche est le texte déjà cité plus haut.
cannot_follow_up: Je ne suis pas sûr de comprendre, et je n'ai peut-être rien de plus à ce sujet. Vous pouvez le dire autrement.
not_followed: Cette réponse ne me permet pas d'avancer.
heard_you: J'ai bien lu votre message.
at_hand: Écrivez-moi dès que vous en avez besoin.
at_a_loss: Je crains de ne pas avoir de meilleure réponse.

# Un message qui contient plusieurs demandes
left_for_later: "Je n'ai pas encore traité {subject} : reparlez-m'en juste après."
left_for_staff: "Le conseiller verra aussi {subject}, que je laisse sans réponse."
subject_return: votre autre retour
subject_cancel_order: l'annulation
subject_order_status: votre question sur un colis
subject_refund_status: votre question sur un remboursement
subject_change_order: la modification de votre commande
subject_exchange: l'échange
subject_change_address: le changement d'adresse
subject_product: votre question sur un produit
subject_return_label: l'étiquette de retour
subject_question: votre autre question
subject_note: ce que vous souhaitez que je retienne

# La confirmation d'une adresse
code_in_form: Je ne peux pas prendre un code dans un message. Saisissez-le dans le formulaire ci-dessous, et je reprends aussitôt.
address_in_form: Saisissez cette adresse dans le formulaire ci-dessous plutôt qu'ici, et vous recevrez un code par e-mail.
other_address_in_form: >-
  Indiquez dans le formulaire ci-dessous l'adresse qui a servi à la commande. Si un code est déjà parti, ouvrez-y
  « Rien reçu, ou mauvaise adresse ? ».
no_code: >-
  Le code part dès que votre adresse est saisie dans le formulaire ci-dessous, et vaut dix minutes. Regardez dans vos
  indésirables, ou ouvrez « Rien reçu, ou mauvaise adresse ? » pour en demander un autre.
proof_needed: Je ne peux montrer une commande qu'une fois son adresse e-mail confirmée dans le formulaire ci-dessous.
other_address: >-
  Je ne vois que les commandes de l'adresse avec laquelle vous avez ouvert cette session. Pour une autre, déconnectez-vous,
  puis connectez-vous ou confirmez cette adresse dans une nouvelle conversation.

button_return: Retourner un article
button_track: Suivre une commande
button_refund: Suivre un remboursement
button_cancel: Annuler une commande
button_cancel_all: Annuler toute la commande {number}
button_return_all: J'ai changé d'avis, retourner toute la commande {number}
button_address: Modifier l'adresse de livraison
button_exchange: Échanger un article
button_product: Chercher un produit
button_person: Parler à un conseiller
button_order: Commande {number}
button_everything: Tout
button_damaged: L'article est arrivé abîmé
button_defective: L'article ne fonctionne pas
button_wrong_item: Ce n'est pas le bon article
button_missing: L'article manquait dans le colis
button_changed_mind: J'ai changé d'avis

ask_order: De quelle commande s'agit-il ?
more_orders: Si elle n'est pas dans la liste, indiquez son numéro.
ask_order_number: Quel est le numéro de la commande ? Il figure dans votre e-mail de confirmation.
several_orders: Plusieurs commandes correspondent à ce numéro.
order_not_found: Je ne trouve pas la commande {number} dans votre compte.
no_orders: Je ne trouve aucune commande dans votre compte. Si vous avez commandé avec une autre adresse e-mail, déconnectez-vous et utilisez celle-là.

ask_item: De quel article s'agit-il ?
which_items: Pour ne pas me tromper, quels articles, et combien ?
as_ticked: "Pour l'instant, j'ai retenu {items}. Si ce n'est pas cela, quels articles, et combien ?"
only_the_reason: Il ne reste qu'à dire pourquoi. Quel est le motif ?
ask_picker: Je vous laisse vérifier et compléter les cases et le motif ci-dessous, puis appuyer sur « Voir le montant ». Ou écrivez seulement les articles et leur nombre.
as_corrected: "Si je comprends bien, cela fait maintenant : {items}."
card_unchanged: Je n'ai rien changé à la carte, vérifiez-y donc les articles et leur nombre.
ask_quantity: Combien d'exemplaires de l'article « {title} » sont concernés ? Choisissez de 1 à {most}.
too_many: Seuls {most} exemplaires peuvent être retournés.
ask_reason: Quel est le motif du retour ?
sorry: Toutes nos excuses pour ce désagrément.
see_card: >-
  J'ai préparé votre demande. Vérifiez-la sur la carte ci-dessus, puis choisissez-y la solution qui vous
  convient.
button_keep_card: Garder cette demande
button_drop_card: Annuler cette demande
button_no_return: Rien à retourner
reason_needed_for: "Il me manque le motif pour : {titles}."
one_reason_each: Chaque motif demande son propre retour, à faire l'un après l'autre.
also_mentioned: "Vous avez aussi parlé de ceci, qui n'est sur aucune carte ; dites-moi s'il en faut une : {titles}."
other_card_stands: Votre autre demande est maintenue, et sa carte est ci-dessus.
hazard: Par sécurité, ne l'utilisez plus, débranchez l'appareil si c'est sans risque, et éloignez-le de tout ce qui peut brûler.
card_per_reason: Il y a une carte par motif.
needs_photo: La boutique demande une photo de l'article, que vous pouvez ajouter sur la carte.
needs_staff: Une fois votre choix confirmé, un conseiller examinera la demande.
partly_proposed: "Je n'ai pas pu inclure tout ce que vous avez signalé : vérifiez bien les articles."
in_other_order: "Une autre commande demande un retour distinct. Reparlez-moi ensuite de ceci : {titles}."
earlier_card: La carte précédente reste ouverte. Si elle n'a plus lieu d'être, appuyez-y sur « {button} ».
nothing_to_send_back: Il n'y a donc rien à renvoyer, et rien ne manque dans un colis. Un conseiller peut l'annuler ou la vérifier.
card_withdrawn: J'ai retiré la carte précédente.
left_the_return: Entendu, j'ai retiré la demande. Vous n'avez rien d'autre à faire.
no_return_opened: Entendu, je n'ouvre aucun retour.
own_card: Je ne peux pas retirer une carte que je n'ai pas créée, la vôtre reste donc ouverte. Pour l'abandonner, appuyez-y sur « {button} ».
staff_card: Cette carte vient d'un conseiller, et je n'y touche pas. Vous pouvez la modifier, la confirmer ou l'annuler.
voucher_worth: D'après nos données, le bon {code} s'élève à {amount}.
without_delivery: Les frais de livraison n'y sont pas compris, car une partie de la commande a été gardée.
partly_as_credit: Sur cette somme, {amount} vous reviennent sous forme d'avoir.
goodwill_worth: Le bon {code} est un geste commercial de {amount}, accordé par notre équipe.
request_worth: Votre demande s'élève à {amount}.
how_it_adds_up: "Voici le détail du calcul : {steps}."
term_list_price: "{amount} au prix affiché"
term_discount: moins {amount} de remise à la commande
term_taxes_or_charges: plus {amount} de taxes ou de suppléments
term_delivery: plus {amount} payés pour la livraison
term_already_refunded: moins {amount} déjà remboursés ou jamais payés
term_earlier_goodwill: moins {amount} déjà accordés en geste commercial
term_reduced_by_staff: moins {amount} déduits par notre équipe
term_not_received: moins {amount} pour les articles qui ne sont pas revenus
term_delivery_not_due: moins {amount} de livraison qui ne sont plus dus
term_lowered_since: moins {amount} pour une modification ou un remboursement survenus depuis
term_raised_since: plus {amount} devenus dus depuis
term_fee: moins les frais de retour de {amount}
nothing_taken_off: C'est le prix entier de ces articles, sans aucune déduction.
fee_on_refund: Si vous choisissez le remboursement, {fee} de frais de retour sont déduits, ce qui laisse {amount}.
refund_is_total: C'est tout ce que vous aviez payé.
refund_lacks_delivery: Cela correspond aux {total} payés, moins {delivery} de livraison. La boutique n'en a pas noté la raison.
refund_is_a_line: Cela correspond à ce que vous avez payé pour « {title} », remise éventuelle déduite.
refund_unexplained: Vous avez payé {total} en tout, et nos données ne disent pas comment la boutique a calculé ce remboursement.
label_link: L'étiquette de retour du bon {code} se trouve sur {link} et sur le bon lui-même.
label_attached: Notre équipe a joint l'étiquette au bon {code}. Ouvrez ce bon, depuis sa carte ou celle de votre commande, pour la télécharger.
no_label_yet: Aucune étiquette n'est encore jointe au bon {code}. Un conseiller peut vous en envoyer une, ou vous rembourser l'envoi sur justificatif.
no_label_given: Le bon {code} ne comporte pas d'étiquette, vous pouvez donc expédier le colis avec le transporteur de votre choix.
no_label_needed: Le bon {code} ne demande aucune étiquette, car il n'y a rien à renvoyer.
label_once_confirmed: Votre demande reste à confirmer sur sa carte. Le bon indiquera ensuite comment envoyer le colis, avec l'étiquette s'il y en a une.
label_once_approved: Un conseiller examine encore votre demande, n'envoyez donc rien pour l'instant. Le bon vous dira comment faire, avec l'étiquette s'il y en a une.
postage_customer: L'envoi du colis reste à votre charge.
postage_shop: La boutique prend l'envoi du colis à sa charge.
send_by: Merci d'expédier le colis au plus tard le {send_by}.
quote_sending: "Voici où et comment l'envoyer :"
nothing_on_printing: L'aide de la boutique ne dit pas comment faire sans imprimante.
voucher_has_the_rest: Le bon donne l'adresse et les consignes.
already_waiting: Cette demande attend déjà l'examen d'un conseiller. La carte ci-dessus affichera sa décision.

# La carte d'une demande. Les quatre premiers sont les libellés de ses boutons.
card_refund: Remboursement
card_replacement: Remplacement
card_store_credit: Avoir
card_cancel: Annuler cette demande
card_keep_order: Garder ma commande
card_again: Voici de nouveau votre demande. Rien n'est encore confirmé.
card_still_open: Votre demande reste ouverte sur sa carte.
several_cards: >-
  Plusieurs demandes sont ouvertes : une réponse écrite ne peut pas en confirmer une. Utilisez les boutons de la bonne
  carte.
press_button: Pour faire ce choix, appuyez sur « {button} » sur la carte.
as_wished: Pour ce que vous demandez, le bouton est « {button} ».
press_any: "Appuyez sur le bouton de votre choix sur la carte : « {refund} », « {replacement} » ou « {store_credit} »."
how_to_change: Vous pouvez y modifier les articles. Si vous n'en voulez plus, appuyez sur « {button} ».
drop_a_card: Sur toute carte devenue inutile, appuyez sur « {button} ».
remedies_explained: >-
  Avec un remboursement, la boutique vous rend le montant. Avec un remplacement, elle vous envoie de nouveau l'article.
  Avec un avoir, le montant ne vous est pas rendu, mais reste à dépenser dans cette boutique. Le choix vous appartient,
  sur la carte.
remedy_later: Vous choisirez entre remboursement, remplacement et avoir dans un instant, sur la carte de la demande.
cannot_change_remedy: Votre choix est déjà confirmé, et je ne peux pas le modifier moi-même.
cannot_cancel: Je ne peux pas annuler une demande moi-même. Pour la retirer, appuyez sur « {button} » sur sa carte.
still_waiting: D'ici là, elle reste entre les mains d'un conseiller, qui peut encore l'accepter.
too_late_to_cancel: Le bon de retour a déjà été émis, et je ne peux pas l'annuler.
nothing_to_cancel: "Cette demande est déjà close : il n'y a rien à annuler."
staff_away: Notre équipe est absente jusqu'au {day} à {time}.
decision_by: Notre équipe décidera au plus tard le {date} à {time}, heure de la boutique.
decision_overdue: Toutes nos excuses, cela prend plus de temps que prévu. Votre demande reste valable.
no_estimate: Je ne peux pas vous donner de délai. Sa carte affichera la décision dès qu'elle sera prise.
disagreement: Je comprends votre mécontentement, et je le regrette. Je ne peux pas trancher moi-même.
accident: >-
  C'est bien dommage. Pour un dégât accidentel ou une pièce détachée, un conseiller sera mieux placé pour vous aider.
no_harm: Merci de nous l'avoir signalé, et tant mieux si le contenu est intact. Au moindre problème, dites-le-moi.

earlier_voucher: "Le bon de retour {code} a déjà été émis pour : {titles}."
earlier_request: "Une demande attend déjà un conseiller pour : {titles}."
ask_another: S'agit-il d'un autre exemplaire ?
button_another: Oui, un autre
button_same: Non, le même
same_claim: "Votre cas est donc déjà pris en compte : je n'ai pas ouvert de seconde demande."

status_pending: La commande {number}, passée le {date}, n'a pas encore été expédiée.
status_shipped: La commande {number}, passée le {date}, a été expédiée.
status_delivered: La commande {number}, passée le {date}, est indiquée comme livrée.
status_cancelled: La commande {number}, passée le {date}, a été annulée.
status_unknown: La commande {number} a été passée le {date}.
order_contents: "La commande {number} s'élève à {total}, et se compose de : {items}."
delivered_on: La livraison est enregistrée au {date}.
tracking: "Suivi : {numbers}."
no_tracking: Je n'ai pas de numéro de suivi pour cet envoi.
being_cancelled: Son annulation est en cours, aucune livraison n'est donc prévue.
as_it_stands: Voici où nous en sommes.
tracking_link: Ouvrez {link} pour suivre le colis.
parcel_left_on: Le colis est parti le {date}.
parcel_arrived_on: Ce colis a été remis le {date}.
parcel_announced: Son étiquette est prête, et le transporteur ne l'a pas encore pris en charge.
parcel_ready_for_pickup: Il est prêt à être retiré, et le transporteur ne le garde que quelques jours.
parcel_attempted: Le transporteur a tenté de le livrer, et son avis de passage indique la suite.
parcel_held: Le transporteur signale un incident.
parcel_sent_back: Le transporteur n'a pas pu le livrer, et il repart peut-être vers la boutique.
last_event: Sa dernière nouvelle, le {date}, était « {event} ».
last_event_on: Le transporteur en a donné des nouvelles le {date}.
pickup_point: "Son point de retrait est : {place}."
some_pickup_point: Il est destiné à un point de retrait, dont je n'ai pas l'adresse.
ship_by: Son expédition est prévue d'ici le {date}.
should_have_left: Selon les délais habituels, elle aurait dû partir au plus tard le {date}.
awaits_payment: Son paiement n'est pas entièrement enregistré, ce qui peut la retenir.
more_to_ship: Une partie de la commande reste à expédier.
estimated_on: "La livraison est estimée au {date} au plus tard : c'est une estimation, d'après les délais habituels."
carrier_expects: Selon l'estimation du transporteur, la livraison est prévue le {date}.
was_expected_on: Sa livraison était estimée au {date} au plus tard.
seems_stuck: Il semble bloqué en route.
trouble_to_staff: J'en suis navré. Notre équipe doit s'en occuper, je lui transmets donc ces informations.
not_received_to_staff: Je regrette que vous ne l'ayez pas. Je demande à notre équipe de voir avec le transporteur.
look_around: En attendant, pensez à votre boîte aux lettres et à vos voisins.
parcel_in_transit: Le transporteur l'indique en cours d'acheminement.
parcel_out_for_delivery: Le transporteur l'indique en cours de livraison.
parcel_delivered: Le transporteur indique que le colis a été livré.
parcel_delayed: Le transporteur signale un retard.
last_scan: "Dernier passage enregistré : {place}, le {date}."
expected_on: Le transporteur estime que le colis devrait arriver le {date}.
no_scan: Je n'ai pas pu obtenir de nouvelles du transporteur.
step_order: Consulter la commande {number}
task_order: Où en est la commande {number}, s'il vous plaît ?
task_failed: Je n'ai pas pu consulter la commande {number} pour le moment.
quote_orders: "Voici où en sont vos commandes :"
older_orders: Vous avez aussi d'autres commandes. Donnez-moi un numéro et je la consulte.
orders_left: "Il me reste à consulter {numbers} : redemandez-le-moi juste après."
order_unread: "Je n'ai pas pu lire le dossier de la commande {number} pour l'instant."
ask_me_more: Donnez-moi le numéro d'une commande si vous avez besoin d'aide pour celle-ci.

no_return: Je ne vois aucune demande de retour ou de remboursement pour la commande {number}.
no_refund_yet: Nos données n'indiquent pas encore de remboursement.
shop_refunded: La boutique a remboursé {amount} sur la commande {number}. Je n'en vois pas la date, et votre banque peut mettre quelques jours à l'afficher.
return_proposed: Votre demande de retour pour la commande {number} attend votre confirmation, sur sa carte.
return_awaiting_approval: Votre demande de retour pour la commande {number} attend l'examen d'un conseiller.
return_completed: Un bon de retour a été émis pour la commande {number}.
granted_without_parcel: Votre demande sur la commande {number} a été acceptée, avec un bon de prise en charge.
goodwill_granted: Notre équipe a fait un geste commercial sur la commande {number}, sous la forme d'un bon.
return_refused: Votre demande de retour pour la commande {number} a été refusée.
return_cancelled: Votre demande de retour pour la commande {number} a été annulée.
return_expired: Votre demande de retour pour la commande {number} a expiré avant d'être confirmée.
return_unknown: Une demande de retour existe pour la commande {number}.
voucher: Son code est {code}, pour un montant de {amount}.
remedy_refund: Vous avez choisi un remboursement.
remedy_replacement: Vous avez choisi un remplacement.
remedy_store_credit: Vous avez choisi un avoir.
staff_reason: "Le conseiller a précisé : « {reason} »"
stage_awaiting_parcel: Nous n'avons pas encore enregistré votre colis. Il est à envoyer au plus tard le {send_by}, à l'adresse indiquée sur le bon.
withdrawal_with_staff: Nous avons enregistré votre rétractation pour la commande {number} le {date}. Notre équipe vous dira comment renvoyer les articles.
formal_withdrawal: Pour un accusé de réception daté, vous pouvez aussi utiliser « Renoncer au contrat ici » dans le menu.
stage_to_settle: Notre équipe s'en occupe dès que possible, et au plus tard le {settle_by}.
refund_due: Votre remboursement doit être effectué au plus tard le {settle_by}.
refund_means: Un remboursement revient sur le moyen de paiement utilisé pour la commande.
stage_cancelled: Notre équipe a depuis annulé ce bon.
stage_expired: Ce bon a depuis expiré, car aucun colis ne nous est parvenu.
goods_received: Votre colis nous est parvenu le {received_on}.
goods_received_in_part: Une partie des articles nous est parvenue le {received_on}.
no_parcel: Vous n'avez rien à renvoyer.
settled_refund: Notre équipe a remboursé {amount} le {settled_on}. Votre banque peut mettre quelques jours à l'afficher.
settled_replacement: Notre équipe a expédié le remplacement le {settled_on}.
nothing_owed: Il ne reste rien à rembourser pour ces articles.
credit_left: Vous avez dépensé une partie de votre avoir. Le reste, soit {amount}, a un nouveau code, qui figure sur la page du bon.
settled_store_credit: Votre avoir de {amount} est prêt, et son code à saisir au paiement figure sur la page du bon.

staff_hours: "Les horaires habituels de notre équipe : {hours}."
quote_notice: "À noter, cette information de la boutique :"
quote_skill: "Voici les conseils de la boutique dans ce cas :"
quote_built_in_skill: "Quelques conseils généraux pour un cas comme celui-ci :"
quote_article: "Voici ce que dit notre page d'aide « {title} » :"
quote_customer: "Dans une conversation précédente, le {date}, vous avez écrit :"
quote_assistant: "Dans une conversation précédente, le {date}, j'ai écrit :"
quote_staff: "Dans une conversation précédente, le {date}, un conseiller a écrit :"
quote_closest: "Je n'ai pas trouvé de réponse certaine. La page d'aide la plus proche est :"
only_close: Elle ne traite peut-être pas votre question. Choisissez-la ci-dessous pour la lire.
rest_unanswered: Je n'ai pas de réponse sûre pour le reste de votre message.
query_cost: Le retour est-il gratuit ?
query_refund_delay: Quel est le délai de remboursement ?
query_cancelled_refund: Sous quel délai une commande annulée est-elle remboursée ?
query_forgotten_code: J'ai oublié de saisir un code promo
query_price_drop: Le prix a baissé depuis mon achat
query_delivery: Quels sont vos délais de livraison ?
query_window: Quel est le délai pour retourner un article ?
query_invoice: Comment obtenir ma facture ?
query_printing: Étiquette de retour sans imprimante
query_sending: Comment renvoyer un article ?
not_answered: Je regrette que ce ne soit pas ce que vous cherchiez.
already_in_touch: Vous pouvez aussi joindre notre équipe ici même.
staff_referred: La page d'aide « {title} » invite à contacter la boutique.
button_not_answered: Cela ne répond pas à ma question
hope_it_helps: J'espère que cela répond à votre question.
back_to_it: Revenons à votre demande.
may_have_changed: La situation a pu changer depuis.
nothing_earlier: Je n'ai rien trouvé à ce sujet dans nos conversations précédentes.
no_history: Je ne peux pas consulter nos conversations précédentes.

# Annulations, changements d'adresse et échanges
not_yet_cancel_order: Rien n'est encore annulé, car seul un conseiller peut annuler une commande.
not_yet_change_address: L'adresse n'est pas encore modifiée, car seul un conseiller peut le faire ici.
not_yet_exchange_items: Rien n'est encore échangé, car seul un conseiller peut s'en charger ici.
check_the_card: "Vérifiez la carte ci-dessus : rien ne se fait tant que vous n'y avez pas confirmé."
confirm_it_there: Rien n'est confirmé pour l'instant. Pour continuer, appuyez sur « Confirmer » sur la carte.
say_it_whole: Elle était peut-être inexacte. Dites-moi en une phrase ce que vous souhaitez, et je la prépare de nouveau.
correct_it_there: Je ne suis pas sûr de comprendre, la carte reste donc telle quelle. Confirmez-la, ou appuyez sur « {button} ».
left_as_it_was: Entendu, j'ai retiré cette demande, et votre commande reste telle qu'elle était.
cannot_undo: Vous avez déjà confirmé cette demande, et je ne peux pas revenir dessus moi-même.
other_request_first: Une autre demande sur cette commande m'empêche de préparer celle-ci.
cancel_understood: J'ai préparé la demande d'annulation de toute la commande {number}.
would_go_back: "La somme qui vous reviendrait est de {amount}."
only_whole: Je ne peux annuler qu'une commande entière. Pour en retirer un article, il faut un conseiller.
shipped_too_late: La commande {number} est déjà partie, il est donc trop tard pour l'annuler.
offer_return: Vous pouvez en revanche la retourner. Voulez-vous que je prépare le retour de la commande {number} ?
ask_address: À quelle adresse faut-il envoyer la commande {number} ? Indiquez le numéro et la rue, le code postal et la ville.
address_so_far: "De la nouvelle adresse, j'ai pour l'instant : {address}."
ask_street: Quels sont le numéro et la rue ?
ask_postcode: Quels sont le code postal et la ville ?
ask_town: Dans quelle ville est-ce ?
ask_country: Dans quel pays est-ce ?
address_understood: "Pour la commande {number}, voici la nouvelle adresse telle que je l'ai lue, que vous pouvez corriger sur la carte : {address}."
same_address: "La commande part déjà à cette adresse : {address}."
invalid_address: "Quelque chose me semble incorrect, peut-être le code postal : {address}."
address_too_late: Il est donc trop tard pour que je change son adresse.
redirect_there: "La page de suivi du transporteur permet parfois de rediriger le colis : {link}"
ask_the_carrier: Seul le transporteur peut désormais rediriger le colis.
ask_swap_item: Quel article souhaitez-vous échanger ?
ask_variant: Que souhaitez-vous à la place de « {title} » ?
ask_variant_words: Quelle taille, quelle couleur ou quel modèle voulez-vous pour « {title} » ?
ask_swap_count: Combien d'exemplaires de « {title} » faut-il échanger ? Vous en avez {most}.
variants_in_stock: "Ce que nous avons en stock : {options}."
variants_unknown: "Un conseiller devrait vérifier le stock pour {options}."
variant_out: Je suis désolé, {options} est en rupture de stock pour le moment.
no_such_variant: Je ne trouve pas cette taille ou cette couleur pour ce produit.
nothing_to_swap: Je n'ai aucune autre taille ni couleur à proposer pour « {title} ».
swap_for: "{old}, à échanger contre « {new} »"
exchange_understood: "Pour la commande {number}, j'ai préparé cette demande : {swaps}."
costs_more: "Cela coûte {amount} de plus, ce qu'un conseiller verrait avec vous."
stock_for_staff: Je ne peux pas promettre que la boutique l'a.
what_cancel_order: l'annulation de la commande {number}
what_change_address: le changement d'adresse de la commande {number}
what_exchange_items: l'échange sur la commande {number}
change_proposed: "Il vous reste à confirmer sur sa carte {what}."
change_awaiting_approval: Un conseiller doit encore se prononcer sur {what}. D'ici là, rien n'a changé.
change_under_way: La boutique doit encore effectuer {what}. Sa carte et un e-mail vous préviendront.
change_refused: "Je suis désolé, notre équipe n'a pas accepté {what}."
change_failed: "Je suis désolé, il n'a pas été possible d'effectuer {what}."
done_cancel_order: Comme vous l'avez demandé, la commande {number} est annulée.
done_change_address: L'adresse de livraison de la commande {number} a été modifiée.
done_exchange_items: La commande {number} contient maintenant l'article que vous avez demandé.
exchange_voucher: Votre échange sur la commande {number} a son bon de retour, dont le code est {code}.
goes_back: "La somme de {amount} revient sur votre moyen de paiement, et votre banque peut mettre quelques jours à l'afficher."

# Produits
ask_product: Que cherchez-vous ? Donnez-moi le nom d'un produit, ou un type de produit et un budget.
no_product: Je n'ai rien trouvé de tel dans le catalogue de la boutique.
in_the_catalogue: "Voici ce qu'indique le catalogue :"
closest_products: "Je n'ai pas trouvé exactement cela. Voici ce qui s'en approche :"
product_ideas: "Voici quelques idées tirées du catalogue :"
product_in_stock: "{name} est en stock, à {price}."
product_out_of_stock: "{name}, à {price}, n'est plus en stock."
product_unknown: "Pour {name}, à {price}, un conseiller devrait confirmer le stock."
product_lacks: "{title} n'existe pas en {options}."
variants_among_others: "En stock, entre autres : {options}."
no_such_detail: Le catalogue me donne les variantes, le prix et le stock, et ne répond pas au reste.
no_restock_date: Je n'ai pas de date de réassort, et je ne peux pas créer d'alerte.

rule_cancel: Une commande peut être annulée, en entier, tant qu'elle n'est pas expédiée, et la somme payée est alors rendue. Ensuite, elle peut être retournée.
rule_address: L'adresse de livraison peut être modifiée tant que la commande n'est pas expédiée.
rule_exchange: Un article peut être échangé contre une autre taille ou une autre couleur du même produit, selon le stock.
can_start_it: Si vous en avez besoin pour l'une de vos commandes, dites-le-moi.
how_to_return: >-
  Si un article pose problème, ou si vous ne souhaitez pas le garder, indiquez-moi la commande et l'article : je
  préparerai une demande de retour.
legal_window: >-
  La loi vous donne au moins 14 jours après la livraison pour changer d'avis, et deux ans pour signaler un défaut.
  La boutique peut vous accorder davantage.
order_window: >-
  Pour la commande {number}, la date limite est le {changed_mind} pour un changement d'avis, et le {fault} pour un
  défaut.
window_from_delivery: >-
  Je n'ai pas trace de la livraison complète de la commande {number}. À compter de la réception, vous avez {days} jours
  pour changer d'avis, et {months} mois pour signaler un défaut.
counted_from_order: Ces dates sont un minimum, car les délais courent depuis la livraison, dont je n'ai pas la date.
late_goes_to_staff: "Passé un délai, vous pouvez tout de même faire une demande : un conseiller en décidera."

noted: "C'est noté : « {note} »."
offer_note: "Dois-je garder cette note pour la prochaine fois : « {note} » ?"
note_left: "Je garde une note à la fois, renvoyez-moi donc celle-ci séparément : « {note} »."
button_keep_note: Gardez cette note
button_no_note: Non merci
notes_kept: Je n'ai supprimé aucune note.
note_sentence_too_long: Cette phrase est trop longue pour une note. Pouvez-vous la raccourcir ?
reminder: "J'ai gardé votre note : « {note} »."
notes: "Voici ce que vous m'avez demandé de retenir :"
no_notes: Je n'ai aucune note à votre sujet.
ask_note: Quelle note dois-je oublier ?
forgotten: Voilà, c'est oublié.
note_was_wrong: Je ne peux pas corriger une note, j'ai donc supprimé celle-ci. Redonnez-la-moi en entier, en commençant par « Retenez que ».
how_to_remember: Pour me laisser une note, commencez par « Retenez que », suivi de ce que je dois garder.
cannot_remember: Je ne peux malheureusement pas garder cette note.
replaces_a_note: Cette note en remplace une plus ancienne.
note_memory_off: "Vous avez désactivé la mémoire : je ne garde et ne consulte rien. Vous pouvez la réactiver dans « Ce que nous retenons »."
note_sensitive: Je ne garde pas ce genre d'information sensible.
note_too_many_notes: Je ne peux pas garder davantage de notes. Demandez-moi d'abord d'en oublier une.

error: Pardon, un problème est survenu de mon côté. Vous pouvez réessayer dans un instant.
error_order_not_found: Je ne retrouve plus cette commande.
error_unknown_line: Je ne trouve pas cet article dans la commande.
error_more_than_bought: Cette quantité dépasse celle de la commande.
error_already_returned: "Cet article a déjà fait l'objet d'un retour : je ne peux pas ouvrir une autre demande."
error_already_waiting: Une demande pour cet article attend déjà l'examen d'un conseiller.
error_no_mail: Je ne peux le faire qu'après votre connexion sur le site de la boutique.
error_note_not_found: Cette note a déjà été supprimée.

# Pour l'équipe, lors d'un transfert
staff_person: Demande à parler à un conseiller.
staff_stuck: L'assistant n'avait plus de réponse, et la demande reste entière.
staff_order: "Commande : {number}."
staff_cancel_order: Demande l'annulation d'une commande.
staff_change_address: Demande l'envoi d'une commande à une autre adresse.
staff_exchange_items: Demande l'échange d'un article contre une autre variante.
staff_words: "Derniers messages : « {words} »"

photo_received: Merci pour la photo. Je ne peux pas la voir moi-même, mais notre équipe le peut.
photos_received: Merci pour les photos. Je ne peux pas les voir moi-même, mais notre équipe le peut.
pdf_received: Merci pour le document. Je ne le lis pas moi-même, mais notre équipe peut l'ouvrir.
pdfs_received: Merci pour les documents. Je ne les lis pas moi-même, mais notre équipe peut les ouvrir.
file_is_here: Merci, votre pièce jointe est bien arrivée.
how_to_attach: Pour joindre une photo ou un PDF, appuyez sur le trombone à côté du champ de message.
file_joins_request: Le conseiller verra vos fichiers avec votre demande.
what_about_the_file: Dites-moi en quelques mots comment je peux vous aider.
