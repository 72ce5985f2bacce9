BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('3');
CREATE TABLE datasets (
	serial INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	rows INTEGER NOT NULL, 
	columns JSON NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (serial), 
	UNIQUE (id)
);
INSERT INTO "datasets" VALUES(1,'e453ff34fbe4333f306159f4a2b7fae1a3f7445abc4a6a3947faae75e432e92b','dense.csv',700,'["amount", "distance", "age", "country", "merchant", "at", "fraud"]','2026-12-29 09:21:42.649220');
CREATE TABLE file_parts (
	owner TEXT NOT NULL, 
	path TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	content BLOB NOT NULL, 
	PRIMARY KEY (owner, path, number)
);
CREATE TABLE jobs (
	serial INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	state TEXT NOT NULL, 
	name TEXT, 
	dataset_name TEXT NOT NULL, 
	priority INTEGER NOT NULL, 
	cpus INTEGER NOT NULL, 
	gpus DOUBLE NOT NULL, 
	trials_done INTEGER NOT NULL, 
	trials_total INTEGER NOT NULL, 
	seconds_used DOUBLE NOT NULL, 
	lease TEXT, 
	lease_ends_at DATETIME, 
	crashes INTEGER NOT NULL, 
	waiting TEXT, 
	error TEXT, 
	created_at DATETIME NOT NULL, 
	started_at DATETIME, 
	finished_at DATETIME, 
	deleted BOOLEAN NOT NULL, 
	idempotency_key TEXT, 
	request_hash TEXT NOT NULL, 
	mlflow_destination TEXT NOT NULL, 
	mlflow_experiment_id TEXT, 
	mlflow_run_id TEXT, 
	mirror_error TEXT, 
	mirrored BOOLEAN NOT NULL, 
	warnings JSON NOT NULL, 
	spec JSON NOT NULL, 
	result JSON, best JSON, 
	PRIMARY KEY (serial), 
	UNIQUE (id), 
	UNIQUE (idempotency_key)
);
INSERT INTO "jobs" VALUES(1,'484d16fd0b00aaef','server','succeeded','Finished','dense.csv',0,1,0.0,6,6,1.28613694480000049223e+01,NULL,'2026-12-29 09:22:05.234346',0,NULL,NULL,'2026-12-29 09:21:43.130842','2026-12-29 09:21:44.589756','2026-12-29 09:21:58.350828',0,'job','e1ae966ba7f91035d6e90cf7e6888583dddf0a35e8fc660a24138629ef846e38','home','1','b149d4d2ab434cea8244f75c9c81ccc3',NULL,1,'["The test has only 19 positives, so each one moves the TPR by 5 points. Go by the intervals."]','{"sheet": null, "header": null, "decimal": null, "date_order": null, "format_version": 1, "name": "Finished", "dataset": "e453ff34fbe4333f306159f4a2b7fae1a3f7445abc4a6a3947faae75e432e92b", "test_dataset": null, "test_sheet": null, "label": "fraud", "positive": "yes", "ignore": ["merchant"], "kinds": {}, "split": {"test_fraction": 0.2, "calibration_fraction": 0.2, "folds": 2, "group": null, "time": null}, "objective": {"metric": "tpr_at_fpr", "fpr": 0.05, "tpr": null}, "methods": ["roll-linear", "cslr"], "searcher": "dfo-tr", "trials": 3, "space": {"roll-linear": {"bandwidth_scale": {"low": 0.05, "high": 10.0, "log": true, "step": null}, "train_fpr": {"low": 0.0125, "high": 0.525, "log": true, "step": null}, "lr": {"low": 0.0001, "high": 0.3, "log": true, "step": null}, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "cslr": {"c_pos": {"choices": [1, 9]}, "c_neg": 1.0, "l2": {"low": 1e-07, "high": 1.0, "log": true, "step": null}}}, "start": {}, "start_from": null, "threshold": {"confidence": 0.9, "require_guarantee": false}, "baseline_score": null, "prevalence": null, "by": null, "label_noise": null, "early_stopping": false, "seed": 0, "time_limit_s": null, "resources": {"cpus": 1, "gpus": 0.0}, "register_as": "fraud", "priority": 0}','{"format_version": 1, "spec": {"sheet": null, "header": null, "decimal": null, "date_order": null, "format_version": 1, "name": "Finished", "dataset": "e453ff34fbe4333f306159f4a2b7fae1a3f7445abc4a6a3947faae75e432e92b", "test_dataset": null, "test_sheet": null, "label": "fraud", "positive": "yes", "ignore": ["merchant"], "kinds": {}, "split": {"test_fraction": 0.2, "calibration_fraction": 0.2, "folds": 2, "group": null, "time": null}, "objective": {"metric": "tpr_at_fpr", "fpr": 0.05, "tpr": null}, "methods": ["roll-linear", "cslr"], "searcher": "dfo-tr", "trials": 3, "space": {"roll-linear": {"bandwidth_scale": {"low": 0.05, "high": 10.0, "log": true, "step": null}, "train_fpr": {"low": 0.0125, "high": 0.525, "log": true, "step": null}, "lr": {"low": 0.0001, "high": 0.3, "log": true, "step": null}, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "cslr": {"c_pos": {"choices": [1, 9]}, "c_neg": 1.0, "l2": {"low": 1e-07, "high": 1.0, "log": true, "step": null}}}, "start": {}, "start_from": null, "threshold": {"confidence": 0.9, "require_guarantee": false}, "baseline_score": null, "prevalence": null, "by": null, "label_noise": null, "early_stopping": false, "seed": 0, "time_limit_s": null, "resources": {"cpus": 1, "gpus": 0.0}, "register_as": "fraud", "priority": 0}, "data": {"rows": 700, "features": 6, "positives": 94, "positive_label": "yes", "tuning_rows": 463, "calibration_rows": 97, "test_rows": 140}, "best_method": "cslr", "methods": {"roll-linear": {"test": {"tpr_at_fpr": 0.631578947368421, "pauc": 0.44019138755980863, "auc": 0.7690300130491518, "tpr": 0.3157894736842105, "fpr": 0.008264462809917356}, "test_intervals": {"tpr_at_fpr": {"low": 0.27787587875655073, "high": 0.8323090836901684}, "pauc": {"low": 0.20523530241876484, "high": 0.7088935722028209}, "auc": {"low": 0.5687520765379658, "high": 0.9028696843701572}, "tpr": {"low": 0.1257606358729833, "high": 0.5655015688461509}, "fpr": {"low": 0.0002092161937538859, "high": 0.045186114520783506}}, "threshold": 0.6000226140022278, "guaranteed": true, "test_positives": {"flagged": 6, "rows": 19, "low": 0.1257606358729833, "high": 0.5655015688461509}, "test_negatives": {"flagged": 1, "rows": 121, "low": 0.0002092161937538859, "high": 0.045186114520783506}, "at_prevalence": null, "by": null, "trials": 3, "failed_trials": 0, "stopped_trials": 0, "best_params": {"bandwidth_scale": 4.174430197367161, "train_fpr": 0.022029629836334604, "lr": 0.2472912131299723, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "validation": 0.42567567567567566, "members": null}, "cslr": {"test": {"tpr_at_fpr": 0.5789473684210527, "pauc": 0.4571552849064811, "auc": 0.8542844715093519, "tpr": 0.3157894736842105, "fpr": 0.008264462809917356}, "test_intervals": {"tpr_at_fpr": {"low": 0.2966579977546528, "high": 0.8010666773079015}, "pauc": {"low": 0.22930970532651182, "high": 0.7019424707247073}, "auc": {"low": 0.6857151937884786, "high": 0.9346276159534003}, "tpr": {"low": 0.1257606358729833, "high": 0.5655015688461509}, "fpr": {"low": 0.0002092161937538859, "high": 0.045186114520783506}}, "threshold": 0.563969612121582, "guaranteed": true, "test_positives": {"flagged": 6, "rows": 19, "low": 0.1257606358729833, "high": 0.5655015688461509}, "test_negatives": {"flagged": 1, "rows": 121, "low": 0.0002092161937538859, "high": 0.045186114520783506}, "at_prevalence": null, "by": null, "trials": 3, "failed_trials": 0, "stopped_trials": 0, "best_params": {"c_pos": 1, "c_neg": 1.0, "l2": 0.00822445956638027}, "validation": 0.4263869132290185, "members": null}}, "baseline_score": null, "comparisons": [{"method": "roll-linear", "baseline": "cslr", "difference": 0.05263157894736836, "low": -0.20815822413559776, "high": 0.27081640221894737, "verdict": "no_detectable_difference"}], "warnings": ["The test has only 19 positives, so each one moves the TPR by 5 points. Go by the intervals.", "The guarantee is costly: on the test rows, the threshold of cslr gives TPR 0.32, where 0.58 was possible at FPR 0.05. It rests on 97 calibration negatives. More of them, or a lower threshold.confidence, would narrow the gap."], "versions": {"rolltune": "0.1.0", "torch": "2.13.0+cpu", "numpy": "2.3.5", "scipy": "1.17.1", "lightgbm": "4.7.0", "ray": "2.61.0", "optuna": "5.1.0", "nevergrad": "1.0.12", "python": "3.11.7"}, "mlflow": {"experiment_id": "1", "run_id": "b149d4d2ab434cea8244f75c9c81ccc3", "url": "http://127.0.0.1:34011/#/experiments/1/runs?workflowType=machine_learning&viewStateShareKey=484d16fd0b00aaef&compareRunsMode=CHART"}}','{"method": "roll-linear", "value": 0.45270270270270274}');
INSERT INTO "jobs" VALUES(2,'1cbda24c240c1617','server','running','Unfinished','dense.csv',0,1,0.0,4,24,2.25751104000210034428e-01,'75a94c2e22b59ae7','2026-12-29 09:22:08.495811',0,NULL,NULL,'2026-12-29 09:22:00.470470','2026-12-29 09:22:00.477811',NULL,0,'d870fc868cc84f2e8aadd762c8c85b1b','65b08dc83ab29b7d0b38327e57694c1856b345ee5b5ac1f8fe0f7f4742833a17','home','1','e753c46c4ee5484e86790705c1da6646',NULL,0,'["The test has only 19 positives, so each one moves the TPR by 5 points. Go by the intervals."]','{"sheet": null, "header": null, "decimal": null, "date_order": null, "format_version": 1, "name": "Unfinished", "dataset": "e453ff34fbe4333f306159f4a2b7fae1a3f7445abc4a6a3947faae75e432e92b", "test_dataset": null, "test_sheet": null, "label": "fraud", "positive": "yes", "ignore": [], "kinds": {}, "split": {"test_fraction": 0.2, "calibration_fraction": 0.2, "folds": 3, "group": null, "time": null}, "objective": {"metric": "tpr_at_fpr", "fpr": 0.05, "tpr": null}, "methods": ["roll", "cslr"], "searcher": "dfo-tr", "trials": 12, "space": {"roll": {"bandwidth_scale": {"low": 0.05, "high": 10.0, "log": true, "step": null}, "train_fpr": {"low": 0.0125, "high": 0.525, "log": true, "step": null}, "lr": {"low": 0.0001, "high": 0.3, "log": true, "step": null}, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "cslr": {"c_pos": {"low": 0.05, "high": 500.0, "log": true, "step": null}, "c_neg": 1.0, "l2": {"low": 1e-08, "high": 10.0, "log": true, "step": null}}}, "start": {}, "start_from": null, "threshold": {"confidence": 0.95, "require_guarantee": false}, "baseline_score": null, "prevalence": null, "by": null, "label_noise": null, "early_stopping": false, "seed": 0, "time_limit_s": null, "resources": {"cpus": 1, "gpus": 0.0}, "register_as": null, "priority": 0}',NULL,'{"method": "cslr", "value": 0.45333333333333337}');
INSERT INTO "jobs" VALUES(3,'a293ba2305a35e0b','command','cancelled',NULL,'dense.csv',0,1,0.0,8,24,2.34986289400012537953e+00,NULL,'2026-12-29 09:22:11.354480',0,NULL,NULL,'2026-12-29 09:22:03.210903','2026-12-29 09:22:03.354480','2026-12-29 09:22:06.065547',0,NULL,'45e8ab26834058f6c2cfc0523ac80b2e92bf25c32f39e4199eeaf58de4df573d','home',NULL,NULL,NULL,0,'["The test has 121 negatives, and an interval at FPR 0.01 needs 368. The intervals at that rate are not reliable. No winner is claimed.", "The test has only 19 positives, so each one moves the TPR by 5 points. Go by the intervals."]','{"sheet": null, "header": null, "decimal": null, "date_order": null, "format_version": 1, "name": null, "dataset": "e453ff34fbe4333f306159f4a2b7fae1a3f7445abc4a6a3947faae75e432e92b", "test_dataset": null, "test_sheet": null, "label": "fraud", "positive": "yes", "ignore": [], "kinds": {}, "split": {"test_fraction": 0.2, "calibration_fraction": 0.2, "folds": 3, "group": null, "time": null}, "objective": {"metric": "tpr_at_fpr", "fpr": 0.01, "tpr": null}, "methods": ["roll-linear"], "searcher": "random", "trials": 24, "space": {"roll-linear": {"bandwidth_scale": {"low": 0.05, "high": 10.0, "log": true, "step": null}, "train_fpr": {"low": 0.0025, "high": 0.16, "log": true, "step": null}, "lr": {"low": 0.0001, "high": 0.3, "log": true, "step": null}, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}}, "start": {}, "start_from": null, "threshold": {"confidence": 0.95, "require_guarantee": false}, "baseline_score": null, "prevalence": null, "by": null, "label_noise": null, "early_stopping": false, "seed": 0, "time_limit_s": null, "resources": {"cpus": 1, "gpus": 0.0}, "register_as": null, "priority": 0}',NULL,'{"method": "roll-linear", "value": 0.24}');
CREATE TABLE studies (
	serial INTEGER NOT NULL, 
	id TEXT NOT NULL, 
	spec JSON NOT NULL, 
	changes INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (serial), 
	UNIQUE (id)
);
INSERT INTO "studies" VALUES(1,'0c87ed818fb90f3f','{"format_version": 1, "name": null, "space": {"x": {"low": -5.0, "high": 5.0, "log": false, "step": null}, "kind": {"choices": ["a", "b"]}}, "direction": "minimize", "searcher": "dfo-tr", "trials": 12, "workers": 1, "noisy": false, "start": [], "expire_after_s": 86400.0, "seed": 0}',6,'2026-12-29 09:21:59.390254');
CREATE TABLE study_trials (
	study_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	params JSON NOT NULL, 
	state TEXT NOT NULL, 
	value DOUBLE, 
	error TEXT, 
	repeats INTEGER, 
	change INTEGER NOT NULL, 
	expires_at DATETIME NOT NULL, 
	PRIMARY KEY (study_id, number), 
	FOREIGN KEY(study_id) REFERENCES studies (id)
);
INSERT INTO "study_trials" VALUES('0c87ed818fb90f3f',0,'{"x": 0.0, "kind": "b"}','succeeded',1.0,NULL,NULL,2,'2026-12-30 09:21:59.614996');
INSERT INTO "study_trials" VALUES('0c87ed818fb90f3f',1,'{"x": 4.714808553175139, "kind": "a"}','succeeded',1.37998025867431710627e+01,NULL,NULL,3,'2026-12-30 09:21:59.614996');
INSERT INTO "study_trials" VALUES('0c87ed818fb90f3f',2,'{"x": 2.4593108928598877, "kind": "b"}','succeeded',2.1295882820195224383e+00,NULL,NULL,4,'2026-12-30 09:21:59.614996');
INSERT INTO "study_trials" VALUES('0c87ed818fb90f3f',3,'{"x": -3.2736421553002266, "kind": "b"}','succeeded',1.82640172715591653229e+01,NULL,NULL,5,'2026-12-30 09:21:59.614996');
INSERT INTO "study_trials" VALUES('0c87ed818fb90f3f',4,'{"x": -0.4005762189252309, "kind": "b"}','succeeded',1.96161374501889618215e+00,NULL,NULL,6,'2026-12-30 09:21:59.614996');
CREATE TABLE trials (
	serial INTEGER NOT NULL, 
	job_id TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	record JSON NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (serial), 
	UNIQUE (job_id, position), 
	FOREIGN KEY(job_id) REFERENCES jobs (id)
);
INSERT INTO "trials" VALUES(1,'484d16fd0b00aaef',0,'{"method": "roll-linear", "number": 0, "params": {"bandwidth_scale": 0.7071067811865476, "train_fpr": 0.08100925873009826, "lr": 0.00547722557505166, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "state": "succeeded", "value": 0.40007112375533427, "auc": 0.7618252408675632, "nearby": 0.45128206068249477, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:21:57.667476');
INSERT INTO "trials" VALUES(2,'484d16fd0b00aaef',3,'{"method": "cslr", "number": 0, "params": {"c_pos": 9, "c_neg": 1.0, "l2": 0.00031622776601683794}, "state": "succeeded", "value": 0.35988620199146515, "auc": 0.7832998489536742, "nearby": 0.44034586675661014, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:21:57.680056');
INSERT INTO "trials" VALUES(3,'484d16fd0b00aaef',4,'{"method": "cslr", "number": 1, "params": {"c_pos": 1, "c_neg": 1.0, "l2": 2.5119386777825934e-07}, "state": "succeeded", "value": 0.3869132290184922, "auc": 0.7861759616371662, "nearby": 0.4553038524145415, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:21:57.851714');
INSERT INTO "trials" VALUES(4,'484d16fd0b00aaef',5,'{"method": "cslr", "number": 2, "params": {"c_pos": 1, "c_neg": 1.0, "l2": 0.00822445956638027}, "state": "succeeded", "value": 0.4263869132290185, "auc": 0.7906431933832911, "nearby": 0.4733725858251089, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:21:57.888717');
INSERT INTO "trials" VALUES(5,'484d16fd0b00aaef',1,'{"method": "roll-linear", "number": 1, "params": {"bandwidth_scale": 0.07678679635377832, "train_fpr": 0.017012035098524034, "lr": 0.056230586712407896, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "state": "succeeded", "value": 0.45270270270270274, "auc": 0.7736669795134254, "nearby": 0.470401152644777, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:21:57.915490');
INSERT INTO "trials" VALUES(6,'484d16fd0b00aaef',2,'{"method": "roll-linear", "number": 2, "params": {"bandwidth_scale": 4.174430197367161, "train_fpr": 0.022029629836334604, "lr": 0.2472912131299723, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "state": "succeeded", "value": 0.42567567567567566, "auc": 0.7973192943350296, "nearby": 0.5072131952897009, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:21:58.090520');
INSERT INTO "trials" VALUES(7,'1cbda24c240c1617',12,'{"method": "cslr", "number": 0, "params": {"c_pos": 5.0, "c_neg": 1.0, "l2": 0.000316227766016838}, "state": "succeeded", "value": 0.37333333333333335, "auc": 0.76495885509839, "nearby": 0.4464917511429139, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:22:00.953375');
INSERT INTO "trials" VALUES(8,'1cbda24c240c1617',13,'{"method": "cslr", "number": 1, "params": {"c_pos": 7.727663258310652, "c_neg": 1.0, "l2": 1.1210263303227463e-07}, "state": "succeeded", "value": 0.16, "auc": 0.6340242496521566, "nearby": 0.23792884118465515, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:22:00.953388');
INSERT INTO "trials" VALUES(9,'1cbda24c240c1617',14,'{"method": "cslr", "number": 2, "params": {"c_pos": 0.23031461003098153, "c_neg": 1.0, "l2": 1.9187366167460398}, "state": "succeeded", "value": 0.45333333333333337, "auc": 0.7949576624925463, "nearby": 0.5201152852315644, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:22:00.953389');
INSERT INTO "trials" VALUES(10,'1cbda24c240c1617',15,'{"method": "cslr", "number": 3, "params": {"c_pos": 2.549418101939635, "c_neg": 1.0, "l2": 1.82145707232362e-05}, "state": "succeeded", "value": 0.25333333333333335, "auc": 0.6768475452196382, "nearby": 0.31098389982110913, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:22:00.953390');
INSERT INTO "trials" VALUES(11,'a293ba2305a35e0b',0,'{"method": "roll-linear", "number": 0, "params": {"bandwidth_scale": 0.4117919986130521, "train_fpr": 0.0432590452681487, "lr": 0.22853771577210721, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "state": "succeeded", "value": 0.21333333333333335, "auc": 0.7163440860215053, "nearby": 0.2690322580645161, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:22:06.055900');
INSERT INTO "trials" VALUES(12,'a293ba2305a35e0b',1,'{"method": "roll-linear", "number": 1, "params": {"bandwidth_scale": 9.654261867387667, "train_fpr": 0.007378163509081407, "lr": 0.0009220242225757356, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "state": "succeeded", "value": 0.24, "auc": 0.7301075268817204, "nearby": 0.2901075268817204, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:22:06.055907');
INSERT INTO "trials" VALUES(13,'a293ba2305a35e0b',2,'{"method": "roll-linear", "number": 2, "params": {"bandwidth_scale": 8.609295996287925, "train_fpr": 0.027721715181657634, "lr": 0.24862944619433325, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "state": "succeeded", "value": 0.22666666666666666, "auc": 0.7365591397849464, "nearby": 0.2847311827956989, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:22:06.055908');
INSERT INTO "trials" VALUES(14,'a293ba2305a35e0b',3,'{"method": "roll-linear", "number": 3, "params": {"bandwidth_scale": 2.730384840036438, "train_fpr": 0.003427354865481609, "lr": 0.005160690883449861, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "state": "succeeded", "value": 0.24, "auc": 0.7477419354838709, "nearby": 0.2980645161290323, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:22:06.055909');
INSERT INTO "trials" VALUES(15,'a293ba2305a35e0b',4,'{"method": "roll-linear", "number": 4, "params": {"bandwidth_scale": 1.0122422372461053, "train_fpr": 0.014718150038360791, "lr": 0.000640790169475546, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "state": "succeeded", "value": 0.19999999999999998, "auc": 0.7301075268817204, "nearby": 0.2552688172043011, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:22:06.055910');
INSERT INTO "trials" VALUES(16,'a293ba2305a35e0b',5,'{"method": "roll-linear", "number": 5, "params": {"bandwidth_scale": 4.088159050520992, "train_fpr": 0.13379030779859793, "lr": 0.16560150070115345, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "state": "succeeded", "value": 0.21333333333333335, "auc": 0.7380645161290323, "nearby": 0.27118279569892473, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:22:06.055911');
INSERT INTO "trials" VALUES(17,'a293ba2305a35e0b',6,'{"method": "roll-linear", "number": 6, "params": {"bandwidth_scale": 1.883379660838895, "train_fpr": 0.12232901027462412, "lr": 0.2871866925486834, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "state": "succeeded", "value": 0.19999999999999998, "auc": 0.6924731182795698, "nearby": 0.2529032258064516, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:22:06.055912');
INSERT INTO "trials" VALUES(18,'a293ba2305a35e0b',7,'{"method": "roll-linear", "number": 7, "params": {"bandwidth_scale": 0.08941588072443729, "train_fpr": 0.020004580330772723, "lr": 0.0006286716864560262, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "state": "succeeded", "value": 0.21333333333333335, "auc": 0.7335483870967742, "nearby": 0.2660215053763441, "error": null, "fold_values": null, "node": "released", "device": "cpu"}','2026-12-29 09:22:06.055913');
CREATE INDEX jobs_by_state ON jobs (state);
CREATE INDEX jobs_to_mirror ON jobs (mirrored);
CREATE INDEX trials_by_arrival ON trials (job_id, serial);
CREATE INDEX study_trials_by_change ON study_trials (study_id, change);
CREATE INDEX study_trials_by_state ON study_trials (study_id, state, value);
CREATE INDEX study_trials_by_repeats ON study_trials (study_id, repeats);
COMMIT;
