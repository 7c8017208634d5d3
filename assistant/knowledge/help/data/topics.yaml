# What shops and their customers talk about, and their several words for it. A passage and a question that
# name the same topic meet, whichever word each uses. Phrases match by stem, without accents.
# `of_products` marks the topics on which the answer depends on what was bought.
delivery:
  fr: livraison, livrer, livreur, expédier, expédition, envoi, envoyer, acheminement, transport, transporteur, colis, paquet, port
  en: delivery, deliver, ship, shipping, shipment, dispatch, send, post, postage, courier, carrier, parcel, package, driver
arrival:
  fr: recevoir, reçu, reçois, reçoit, réception, arriver, arrivée, livrer, livraison, parvenir
  en: receive, receipt of, arrive, arrival, deliver, delivery, turn up, show up, get here, get my order
duration:
  fr: délai, combien de temps, combien de jours, quand, durée, temps, jours ouvrés, jours ouvrables, attendre, semaines, date
  en: how long, how soon, how many days, when, time, timeframe, lead time, business days, working days, wait, weeks, date
speed:
  fr: express, urgent, urgence, rapide, rapidement, vite, pressé, accélérer, prioritaire, demain, lendemain, plus tôt, 24h
  en: express, urgent, fast, faster, quick, quickly, hurry, rush, priority, expedited, overnight, next day, tomorrow, sooner, asap
delay:
  fr: retard, tarde, toujours pas, toujours rien, pas encore, jamais reçu, pas reçu, rien reçu, pas arrivé, jamais arrivé, bloqué, dépassé, ne bouge
  en: late, delay, delayed, overdue, still not, still no, still waiting, not yet, never arrived, not arrived, t arrived, not received, t received, stuck
tracking:
  fr: suivi, suivre, tracking, où est, où en est, où se trouve, localiser, avancement, statut, état de ma commande, en est où, est où
  en: track, tracking, where is, where s, locate, status, progress, follow my
lost:
  fr: perdu, perte, égaré, volé, vol, disparu, introuvable
  en: lost, lose, stolen, theft, disappeared, misplaced
absence:
  fr: absent, absence, pas là, pas chez moi, avis de passage, personne à la maison, voisin, seconde présentation, raté, boîte aux lettres
  en: not home, not at home, t home, was out, nobody home, missed delivery, missed the, neighbour, neighbor, redelivery, away
pick_up:
  fr: point relais, relais, retrait, retirer, récupérer, chercher, sur place, consigne, click and collect, enlèvement, bureau de poste
  en: pick up, pickup, collect, collection, locker, click and collect, parcel shop, drop off
abroad:
  fr: étranger, international, pays, europe, hors de france, outre mer, dom tom, dom, corse, belgique, suisse, luxembourg, canada, québec, allemagne, espagne, italie, portugal, angleterre, royaume uni, états unis, usa, maroc, algérie, tunisie, afrique, la réunion, guadeloupe, martinique, guyane, nouvelle calédonie, douane, export
  en: abroad, international, overseas, worldwide, country, countries, europe, outside the, canada, australia, ireland, germany, belgium, netherlands, switzerland, portugal, poland, sweden, norway, denmark, new zealand, united states, united kingdom, france, spain, italy, india, japan, china, mexico, brazil, usa, uk, customs, duties
address:
  fr: adresse, déménager, déménagement, code postal, destinataire, domicile
  en: address, moved house, moving, postcode, zip code, recipient
price:
  fr: prix, tarif, coût, coûte, combien ça, c est combien, combien pour, frais, cher, montant, budget, devis, gratuit, offert, payant, supplément
  en: price, pricing, cost, how much, fee, charge for, expensive, cheap, rate, quote, free, extra charge
quote:
  fr: devis, estimation, estimer, simulation, simuler, chiffrage, calculer
  en: quote, quotation, estimate, calculate
payment:
  fr: paiement, payer, règlement, régler, carte bancaire, carte bleue, cb, visa, mastercard, paypal, virement, chèque, espèces, apple pay, prélèvement, débit, débiter, banque, rib
  en: payment, pay, paid, credit card, debit card, visa, mastercard, amex, paypal, bank, transfer, cheque, cash, apple pay, google pay, charged, billing, checkout
means:
  fr: moyen, mode, méthode, option, accepter, prenez
  en: method, option, way to, accept, do you take
instalments:
  fr: plusieurs fois, 3 fois, 4 fois, trois fois, quatre fois, 3x, 4x, 10x, mensualité, échelonner, étaler, crédit, financement, facilité de paiement, acompte, par mois
  en: instalment, installment, monthly payments, finance, financing, pay later, spread the cost, split, klarna, deposit
failure:
  fr: refusé, rejeté, échec, échoué, erreur, bug, impossible, n arrive pas, arrive pas à, ne passe pas, passe pas, bloqué, plante, problème, souci
  en: declined, rejected, failed, failure, error, bug, unable, can t, cannot, won t, go through, blocked, crash, problem, issue, trouble
security:
  fr: sécurisé, sécurité, fiable, fraude, arnaque, piraté, risque, confiance, chiffré, protégé, suspect
  en: secure, security, safe, fraud, scam, hacked, phishing, risk, trust, encrypted, suspicious, compromised, unauthorized
invoice:
  fr: facture, facturation, justificatif, ticket de caisse, preuve d achat, comptable, comptabilité, duplicata, note de frais
  en: invoice, receipt, bill, proof of purchase, accountant, expenses
tax:
  fr: tva, taxe, hors taxe, ht, ttc, détaxe
  en: vat, tax, gst
discount:
  fr: promo, promotion, réduction, réduc, remise, rabais, coupon, soldes, dégressif, ristourne, moins cher, bon plan, black friday
  en: promo, promotion, discount, coupon, voucher, sale, deal, offer code, cheaper, price match, black friday
gift:
  fr: cadeau, offrir, anniversaire, noël
  en: gift, present, birthday, christmas
loyalty:
  fr: fidélité, fidèle, parrainage, parrainer, filleul, cagnotte, récompense
  en: loyalty, reward, points, referral, refer a friend
returning:
  fr: retour, retourner, renvoyer, renvoi, rendre, reprendre, rétractation, rétracter, changé d avis, ne convient pas, ne me convient, plaît pas, plaît plus, satisfait
  en: return, send back, sent back, send it back, send them back, send things back, send stuff back, send something back, send items back, give back, take back, withdrawal, cooling off, changed my mind, change my mind, unwanted, t like, not happy
refund:
  fr: remboursement, rembourser, mon argent, mes sous, recréditer, un avoir, dédommagement, indemnisation, geste commercial
  en: refund, money back, my money, reimburse, store credit, compensation
exchange:
  fr: échange, échanger, remplacer, remplacement, autre taille, refaire
  en: exchange, swap, replace, replacement, another size, different size
cancelling:
  fr: annuler, annulation, résilier, résiliation, stopper, arrêter, renoncer, veux plus
  en: cancel, cancellation, stop, terminate, call off, no longer want
changing:
  fr: modifier, modification, changer, changement, corriger, correction, rectifier, mettre à jour, trompé, ajouter, rajouter, remplacer, faute
  en: change, modify, edit, update, amend, correct, mistake, add to, switch
damage:
  fr: abîmé, cassé, casse, endommagé, dommage, brisé, fêlé, fissuré, rayé, rayure, déchiré, écrasé, enfoncé, défoncé, tordu, plié, mouillé, détérioré, choc, mauvais état, avarie
  en: damaged, damage, broken, broke, cracked, smashed, shattered, scratched, torn, crushed, dented, bent
fault:
  of_products: true
  fr: défaut, défectueux, panne, marche pas, marche plus, fonctionne pas, fonctionne plus, s allume, dysfonctionnement, malfaçon, non conforme, hs, mauvaise qualité
  en: defect, defective, faulty, fault, not working, t work, stopped working, malfunction, dead, died, turn on
warranty:
  fr: garantie, garanti, couvert, sav, après vente, prise en charge
  en: warranty, guarantee, covered, coverage, protection plan
repair:
  of_products: true
  fr: réparer, réparation, dépanner, atelier, révision, sav
  en: repair, fix, mend, servicing, workshop
missing:
  of_products: true
  fr: manque, manquant, incomplet, oublié, partiel, pas tout, moitié
  en: missing, incomplete, partial, only got, only received, left out
wrong_item:
  fr: mauvais article, mauvais produit, mauvaise couleur, mauvaise taille, erreur de produit, pas le bon, pas la bonne, correspond pas, non conforme, au lieu de, différent, pas ce que
  en: wrong item, wrong product, wrong colour, wrong color, wrong size, incorrect, not what i ordered, instead of, different from
complaint:
  fr: réclamation, plainte, plaindre, litige, mécontent, déçu, médiateur, médiation, contester, insatisfait
  en: complaint, complain, dispute, unhappy, disappointed, claim
spare_parts:
  of_products: true
  fr: pièce détachée, pièce de rechange, rechange, vis, visserie, recharge, accessoire
  en: spare, replacement part, screw, refill, accessory
ordering:
  fr: passer commande, passer une commande, commander, acheter, achat, panier, valider
  en: place an order, to order, buy, purchase, basket, cart, checkout
confirmation:
  fr: confirmation, confirmer, accusé de réception, prise en compte, enregistré, validé, validation
  en: confirmation, confirm, went through, verify, verification
quantity:
  fr: quantité, minimum, maximum, exemplaire, unité, un seul, une seule, en gros, volume, lot
  en: quantity, minimum, maximum, units, just one, bulk, wholesale, volume
stock:
  fr: stock, disponible, disponibilité, dispo, rupture, épuisé, indisponible, réassort, réapprovisionnement, précommande
  en: stock, available, availability, sold out, unavailable, restock, backorder, preorder, pre order
account:
  fr: compte, espace client, espace personnel, profil, inscription, inscrire, identifiant
  en: account, profile, sign up, signup, register, registration, username
signing_in:
  fr: mot de passe, mdp, connexion, connecter, identifiant, réinitialiser, accéder, accès, login
  en: password, log in, login, sign in, signin, reset, locked out, access, credentials, two factor, 2fa
deleting:
  fr: supprimer, suppression, effacer, fermer, clôturer, désactiver
  en: delete, deletion, remove, erase, close, deactivate, wipe
privacy:
  fr: données, rgpd, confidentialité, confidentiel, vie privée, informations personnelles, cookies, cnil
  en: data, gdpr, privacy, personal information, personal details, cookies
mailings:
  fr: newsletter, désabonner, désinscrire, désinscription, pub, publicité, spam, notification
  en: newsletter, unsubscribe, marketing, mailing list, spam, notification, opt out
subscription:
  fr: abonnement, abonner, renouvellement, adhésion
  en: subscription, subscribe, membership, plan, renewal, renew
contact:
  fr: contact, contacter, joindre, appeler, téléphone, tél, écrire, parler, service client, conseiller, assistance, mail, email, courriel
  en: contact, reach, call, phone number, speak, talk, customer service, support, get in touch, email, chat
opening_hours:
  fr: horaire, ouvert, ouverture, fermé, fermeture, quelle heure, samedi, dimanche, week end, férié
  en: opening, open, hours, closed, what time, saturday, sunday, weekend, holiday
premises:
  fr: magasin, boutique, showroom, locaux, situé, basé, venir, vous voir, visiter, sur place, où êtes vous
  en: store, showroom, premises, located, location, based, visit, in person, where are you
business:
  fr: professionnel, pro, entreprise, société, association, revendeur, collectivité, siret, b2b, mairie
  en: business, company, corporate, trade, reseller, b2b, organisation, organization, school
size:
  of_products: true
  fr: taille, dimension, format, mesure, pointure, hauteur, largeur, longueur, épaisseur, trop grand, trop petit, cm
  en: size, sizing, dimension, measurement, fit, height, width, length, too big, too small
weight:
  of_products: true
  fr: poids, lourd, léger, kg, kilo, gramme, peser, charge maximale
  en: weight, heavy, weigh, kg, lbs
colour:
  of_products: true
  fr: couleur, coloris, teinte, nuance, ton sur ton, foncé, clair
  en: colour, color, shade, darker, lighter
material:
  of_products: true
  fr: matière, matériau, composition, ingrédient, fabriqué en, finition
  en: material, made of, composition, ingredient, finish, fabric
origin:
  of_products: true
  fr: origine, provenance, fabriqué, fabrication, production, usine, made in, provient, vient
  en: origin, made in, manufactured, manufacturing, production, factory, come from, sourced
environment:
  fr: écologique, écolo, écologie, environnement, recyclé, recyclage, recycler, durable, bio, label, certifié, carbone, déchet, débarrasser
  en: eco, environment, recycle, recycling, sustainable, organic, certified, carbon, waste, dispose, get rid of
packaging:
  fr: emballage, emballer, carton, boîte, conditionnement, protéger
  en: packaging, packed, box, wrapping, wrap
care:
  of_products: true
  fr: entretien, entretenir, nettoyer, nettoyage, laver, lavage, lavable, tache, taché, sale, lave vaisselle, lave linge, sécher, rouille
  en: care, clean, cleaning, wash, washable, stain, dirty, dishwasher, maintain, maintenance, look after, rust
assembly:
  of_products: true
  fr: montage, monter, assembler, assemblage, installer, installation, fixer, accrocher, poser, notice, mode d emploi, manuel
  en: assembly, assemble, install, installation, set up, setup, put together, mount, hang, instructions, manual
custom:
  fr: sur mesure, personnaliser, personnalisation, gravure, graver, logo, spécifique
  en: custom, customise, customize, personalise, personalize, bespoke, made to measure, engrave
sample:
  fr: échantillon, essai, essayer, tester, test, aperçu, prototype, nuancier, voir avant
  en: sample, swatch, try, trial, test, demo, preview
second_hand:
  fr: occasion, reconditionné, seconde main, reprise, ancien, vieux, vieille
  en: second hand, refurbished, pre owned, trade in, my old
uploading:
  fr: fichier, document, pdf, télécharger, téléverser, déposer, transmettre, pièce jointe, upload
  en: file, document, pdf, download, upload, attach, attachment
photos:
  fr: photo, image, visuel, illustration
  en: photo, picture, image
reviews:
  fr: laisser un avis, avis client, commentaire, témoignage
  en: review, rating, feedback
