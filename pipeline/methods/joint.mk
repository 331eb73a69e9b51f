METHOD_joint = impute-joint
LABEL_joint = Joint Gaussian process
MOST_REPLICATES_joint = 200
OUR_METHODS += joint
