# The default against the models that practitioners use, on their tables. docs/landmarks.md has the credits.
# `ebm` and `catboost` need the extra `rivals`.

experiments:
  practice:
    datasets:
      [adult, bank-marketing, churn, telco-churn, heloc, credit-default, hr-job-change, students-dropout, sick,
       electricity, titanic, california-housing, ames, diamonds, insurance, wine-quality, bike-sharing]
    methods: [landmarks, landmarks-short, landmarks-short-20, landmarks-wide, linear-model, boosting, ebm, catboost]
    metrics: [roc_auc, r2]
    lead_with:
      { adult: roc_auc, bank-marketing: roc_auc, churn: roc_auc, telco-churn: roc_auc, heloc: roc_auc,
        credit-default: roc_auc, hr-job-change: roc_auc, students-dropout: roc_auc, sick: roc_auc,
        electricity: roc_auc, titanic: roc_auc, california-housing: r2, ames: r2, diamonds: r2, insurance: r2,
        wine-quality: r2, bike-sharing: r2 }
    reference: [ebm]
    splits: 3

# Three tenths of a table test, up to 10,000 rows, and the rest train, up to 4,000.
datasets:
  adult:
    file:
      url: https://raw.githubusercontent.com/pycaret/datasets/6999ad055606031b6c24d26e5a0ed71fede11f5f/data/common/income.csv
      name: tables/adult.csv
      sha256: dbcdedc85eb3e7c8b9c344ba00faef33bc86d10946e11baac9fb468cae06101a
    target: income >50K
    split: { train: 4000, test: 0.3 }
  bank-marketing:
    file:
      url: https://raw.githubusercontent.com/pycaret/datasets/6999ad055606031b6c24d26e5a0ed71fede11f5f/data/common/bank.csv
      name: tables/bank-marketing.csv
      sha256: 2b100ec58183c55e10316f60f3a4433c0886d2943be7e09afc4529321c64fd60
    target: deposit
    ignore: [duration, day, month]
    split: { train: 4000, test: 10000 }
  churn:
    file:
      url: https://raw.githubusercontent.com/vincentarelbundock/Rdatasets/1dcc2bf5f955cc1224a3e1307256e1fe86b68dae/csv/modeldata/mlc_churn.csv
      name: tables/churn.csv
      sha256: 58f21b63c526bded47dd6df9d58d03b11611d3ad628c2aa5e353f3abb8d51a9c
    target: churn
    ignore: [rownames]
    split: { test: 0.3 }
  telco-churn:
    file:
      url: https://raw.githubusercontent.com/IBM/telco-customer-churn-on-icp4d/d5371f5d83a446ad5673cbcca3b814b926491f8a/data/Telco-Customer-Churn.csv
      name: tables/telco-churn.csv
      sha256: 16320c9c1ec72448db59aa0a26a0b95401046bef5d02fd3aeb906448e3055e91
    target: Churn
    ignore: [customerID]
    split: { train: 4000, test: 0.3 }
  heloc:
    file:
      url: https://raw.githubusercontent.com/benoitparis/explainable-challenge/d6f2e8f3f80e2e97b1d80f73fa6d3b61276fed18/heloc_dataset_v1.csv
      name: tables/heloc.csv
      sha256: e5a914f742ad7f8472c5417902ec06b321ebc5de1d68ec13f136d62c87a7fbf3
    target: RiskPerformance
    split: { train: 4000, test: 0.3 }
  credit-default:
    file:
      url: https://raw.githubusercontent.com/manu4xever/UCI_credit_card/4286e864ee5aa73352deea43374d9e35e72dddd0/UCI_Credit_Card.csv
      name: tables/credit-default.csv
      sha256: 2d0560932c75d5d727818e77f6082d4eeb36b6a803d7dca2a6a1b23951e716ae
    target: default_payment_next_month
    ignore: [ID]
    split: { train: 4000, test: 0.3 }
  hr-job-change:
    file:
      url: https://raw.githubusercontent.com/ranjithgithub27/Job_change_prediction/6b89b1b95ab3f11d2d54aab7ad9ebf0b4fdd4669/aug_train.csv
      name: tables/hr-job-change.csv
      sha256: cc5c7afab5f040f7f0783c14af889b9a617dbc0bad30b2933cc45aef82aee8aa
    target: target
    ignore: [enrollee_id]
    split: { train: 4000, test: 0.3 }
  students-dropout:
    file:
      url: https://raw.githubusercontent.com/arsen-sharifov/Predict-Students-Dropout-and-Academic-Success/68c6e30f6de0a284e1d0232faaac9fbf7161ef09/assets/data.csv
      name: tables/students-dropout.csv
      sha256: 19737f02127e85ef29af536e46888a7721b6c530c3e1c6aedfbb09109c030a71
    target: Target
    split: { test: 0.3 }
  sick:
    file:
      url: https://raw.githubusercontent.com/datasets/openml-datasets/33fdb1a80bb44d92180fba7af46ef0622d54e52b/data/sick/sick.arff
      name: tables/sick.arff
      sha256: 85c39615380ca4c05c17a53c3faad9523924958d1e9bc5af0dcbefc6339e7800
    target: Class
    split: { test: 0.3 }
  electricity:
    file:
      url: https://raw.githubusercontent.com/datasets/openml-datasets/33fdb1a80bb44d92180fba7af46ef0622d54e52b/data/electricity/electricity.arff
      name: tables/electricity.arff
      sha256: 2d86fbc74c69a5c04bcde0119bce280dd6d8efa0115987edc75b77ccf024d7f2
    target: class
    split: { train: 4000, test: 10000 }
  titanic:
    file:
      url: https://raw.githubusercontent.com/vincentarelbundock/Rdatasets/1dcc2bf5f955cc1224a3e1307256e1fe86b68dae/csv/vcdExtra/Titanicp.csv
      name: tables/titanic.csv
      sha256: baf589a2402e99dada823579abff6f6d24146ba4e8d96b0a9b0c559ebd566867
    target: survived
    ignore: [rownames]
    split: { test: 0.3 }
  california-housing:
    file:
      url: https://raw.githubusercontent.com/ageron/data/2ea73147454d2ff8c8a933913be4606f05b352ca/housing/housing.csv
      name: tables/california-housing.csv
      sha256: 2364609dc48bec7df3ba9dbb7041478e704ecddcee70ef1827ec3fc49d22c0cc
    target: median_house_value
    task: regression
    split: { train: 4000, test: 0.3 }
  ames:
    file:
      url: https://raw.githubusercontent.com/Migs/AmesHousingData/f9cd74fe8777624a5433a005460bad539deca17d/AmesHousing.csv
      name: tables/ames.csv
      sha256: 9be4e178af290abcc41e82402e9eca2bd767f22aa148d155531fed4f7c5b55da
    target: SalePrice
    task: regression
    ignore: [Order, PID]
    split: { test: 0.3 }
  diamonds:
    file:
      url: https://raw.githubusercontent.com/mwaskom/seaborn-data/71e2436a092d714350de0fc409ca8a8714e7e78f/diamonds.csv
      name: tables/diamonds.csv
      sha256: 9574730b03aba241d899c4a97511c5061b19358fab89510774fb6c24168345c4
    target: price
    task: regression
    split: { train: 4000, test: 10000 }
  insurance:
    file:
      url: https://raw.githubusercontent.com/stedy/Machine-Learning-with-R-datasets/ff933238d9c30da179b7e3ad4b6ca938d67efc53/insurance.csv
      name: tables/insurance.csv
      sha256: 505c1cbc2e63d0363bac59501563df2530aadf4cdb9cfee226f4ef32f5468281
    target: charges
    task: regression
    split: { test: 0.3 }
  wine-quality:
    file:
      url: https://raw.githubusercontent.com/pycaret/datasets/6999ad055606031b6c24d26e5a0ed71fede11f5f/data/common/wine.csv
      name: tables/wine-quality.csv
      sha256: c84167e470f882f5314844f616ba918558f062225378b2af26aa5cf20197c17c
    target: quality
    task: regression
    split: { train: 4000, test: 0.3 }
  bike-sharing:
    file:
      url: https://raw.githubusercontent.com/udacity/deep-learning/6d8bdf6596a1243cf95981ccc815e4ab49bf5cc8/first-neural-network/Bike-Sharing-Dataset/hour.csv
      name: tables/bike-sharing.csv
      sha256: e03de4ee4ef4dc376ac6e04bf829673c6269e8eba5c60fa121640fa2f829504f
    target: cnt
    task: regression
    ignore: [instant, dteday, casual, registered]
    split: { train: 4000, test: 0.3 }
