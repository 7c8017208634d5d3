# Words that share a stem with one of another meaning, as "livre" does with "livrer". In topics, each of
# these stands for itself and its plural alone.
fr: >-
  livre livret délit durée tempérament expression vite presse suivant avancement volant rat étranger dom port
  fraise cher chéri montant devis règle visa vis virement moyenne plante pirate chiffre taxi correction faute hs
  sav repars commande commandant compte données publicité tél parlement conseil locaux basé association
  collectivité formation environnement salé salée tâche grave testament ferme
en: >-
  expression lately customs rating instalment installment accountant presentation terminal edition servicing
  units stocking marketing based business organization organisation fitness origin production careful
  carefully personalize personalise dead
