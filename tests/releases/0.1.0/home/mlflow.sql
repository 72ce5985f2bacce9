BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('f4a9b2c7d1e6');
CREATE TABLE "assessments" (
	assessment_id VARCHAR(50) NOT NULL, 
	trace_id VARCHAR(50) NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	assessment_type VARCHAR(20) NOT NULL, 
	value TEXT NOT NULL, 
	error TEXT, 
	created_timestamp BIGINT NOT NULL, 
	last_updated_timestamp BIGINT NOT NULL, 
	source_type VARCHAR(50) NOT NULL, 
	source_id VARCHAR(250), 
	run_id VARCHAR(32), 
	span_id VARCHAR(50), 
	rationale TEXT, 
	overrides VARCHAR(50), 
	valid BOOLEAN NOT NULL, 
	assessment_metadata TEXT, 
	experiment_id INTEGER, 
	trace_timestamp_ms BIGINT, 
	aggregate_value FLOAT, 
	is_numeric_value BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT assessments_pk PRIMARY KEY (assessment_id), 
	CONSTRAINT fk_assessments_trace_id FOREIGN KEY(trace_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE budget_policies (
	budget_policy_id VARCHAR(36) NOT NULL, 
	budget_unit VARCHAR(32) NOT NULL, 
	budget_amount FLOAT NOT NULL, 
	duration_unit VARCHAR(32) NOT NULL, 
	duration_value INTEGER NOT NULL, 
	target_scope VARCHAR(32) NOT NULL, 
	budget_action VARCHAR(32) NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, target_value VARCHAR(255), 
	CONSTRAINT budget_policies_pk PRIMARY KEY (budget_policy_id)
);
CREATE TABLE "datasets" (
	dataset_uuid VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(500) NOT NULL, 
	digest VARCHAR(36) NOT NULL, 
	dataset_source_type VARCHAR(36) NOT NULL, 
	dataset_source TEXT NOT NULL, 
	dataset_schema TEXT, 
	dataset_profile TEXT, 
	CONSTRAINT dataset_pk PRIMARY KEY (experiment_id, name, digest), 
	CONSTRAINT fk_datasets_experiment_id_experiments FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE endpoint_bindings (
	endpoint_id VARCHAR(36) NOT NULL, 
	resource_type VARCHAR(50) NOT NULL, 
	resource_id VARCHAR(255) NOT NULL, 
	created_at BIGINT NOT NULL, 
	created_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), display_name VARCHAR(255), 
	CONSTRAINT endpoint_bindings_pk PRIMARY KEY (endpoint_id, resource_type, resource_id), 
	CONSTRAINT fk_endpoint_bindings_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE
);
CREATE TABLE endpoint_model_mappings (
	mapping_id VARCHAR(36) NOT NULL, 
	endpoint_id VARCHAR(36) NOT NULL, 
	model_definition_id VARCHAR(36) NOT NULL, 
	weight FLOAT NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, linkage_type VARCHAR(64) DEFAULT 'PRIMARY' NOT NULL, fallback_order INTEGER, 
	CONSTRAINT endpoint_model_mappings_pk PRIMARY KEY (mapping_id), 
	CONSTRAINT fk_endpoint_model_mappings_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE, 
	CONSTRAINT fk_endpoint_model_mappings_model_definition_id FOREIGN KEY(model_definition_id) REFERENCES model_definitions (model_definition_id)
);
CREATE TABLE endpoint_tags (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	endpoint_id VARCHAR(36) NOT NULL, 
	CONSTRAINT endpoint_tag_pk PRIMARY KEY ("key", endpoint_id), 
	CONSTRAINT fk_endpoint_tags_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE
);
CREATE TABLE "endpoints" (
	endpoint_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255), 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	routing_strategy VARCHAR(64), 
	fallback_config_json TEXT, 
	experiment_id INTEGER, 
	usage_tracking BOOLEAN DEFAULT '0' NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT endpoints_pk PRIMARY KEY (endpoint_id), 
	CONSTRAINT fk_endpoints_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE SET NULL, 
	CONSTRAINT uq_endpoints_workspace_name UNIQUE (workspace, name)
);
CREATE TABLE entity_associations (
	association_id VARCHAR(36) NOT NULL, 
	source_type VARCHAR(36) NOT NULL, 
	source_id VARCHAR(36) NOT NULL, 
	destination_type VARCHAR(36) NOT NULL, 
	destination_id VARCHAR(36) NOT NULL, 
	created_time BIGINT, 
	CONSTRAINT entity_associations_pk PRIMARY KEY (source_type, source_id, destination_type, destination_id)
);
CREATE TABLE "evaluation_dataset_records" (
	dataset_record_id VARCHAR(36) NOT NULL, 
	dataset_id VARCHAR(36) NOT NULL, 
	inputs JSON NOT NULL, 
	expectations JSON, 
	tags JSON, 
	source JSON, 
	source_id VARCHAR(36), 
	source_type VARCHAR(255), 
	created_time BIGINT, 
	last_update_time BIGINT, 
	created_by VARCHAR(255), 
	last_updated_by VARCHAR(255), 
	input_hash VARCHAR(64) NOT NULL, outputs JSON, 
	CONSTRAINT evaluation_dataset_records_pk PRIMARY KEY (dataset_record_id), 
	CONSTRAINT fk_evaluation_dataset_records_dataset_id FOREIGN KEY(dataset_id) REFERENCES evaluation_datasets (dataset_id) ON DELETE CASCADE, 
	CONSTRAINT unique_dataset_input UNIQUE (dataset_id, input_hash)
);
CREATE TABLE evaluation_dataset_tags (
	dataset_id VARCHAR(36) NOT NULL, 
	"key" VARCHAR(255) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT evaluation_dataset_tags_pk PRIMARY KEY (dataset_id, "key"), 
	CONSTRAINT fk_evaluation_dataset_tags_dataset_id FOREIGN KEY(dataset_id) REFERENCES evaluation_datasets (dataset_id) ON DELETE CASCADE
);
CREATE TABLE "evaluation_datasets" (
	dataset_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	schema TEXT, 
	profile TEXT, 
	digest VARCHAR(64), 
	created_time BIGINT, 
	last_update_time BIGINT, 
	created_by VARCHAR(255), 
	last_updated_by VARCHAR(255), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT evaluation_datasets_pk PRIMARY KEY (dataset_id)
);
CREATE TABLE "experiment_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	experiment_id INTEGER NOT NULL, 
	CONSTRAINT experiment_tag_pk PRIMARY KEY ("key", experiment_id), 
	FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id)
);
INSERT INTO "experiment_tags" VALUES('mlflow.experimentKind','custom_model_development',1);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.jobs','{"name": "All jobs on this data set", "createdAt": 1798536103130, "state": "{\"searchFilter\": \"tags.`rolltune.level` = ''job''\", \"selectedColumns\": [\"params.`objective`\", \"params.`best_method`\", \"params.`searcher`\", \"params.`trials`\", \"metrics.`test_tpr`\", \"metrics.`test_fpr`\", \"metrics.`test_auc`\"], \"isAccordionReordered\": true, \"compareRunSections\": [{\"uuid\": \"s0\", \"name\": \"Each job''s chosen model\", \"display\": true, \"isReordered\": true, \"columns\": 3, \"cardHeight\": 330}, {\"uuid\": \"s1\", \"name\": \"Model metrics\", \"display\": false, \"isReordered\": true, \"columns\": 3, \"cardHeight\": 330}], \"compareRunCharts\": [{\"type\": \"BAR\", \"metricKey\": \"test_tpr\", \"selectedMetricKeys\": [\"test_tpr\"], \"uuid\": \"c0-0\", \"metricSectionId\": \"s0\", \"runsCountToCompare\": 100000}, {\"type\": \"BAR\", \"metricKey\": \"test_fpr\", \"selectedMetricKeys\": [\"test_fpr\"], \"uuid\": \"c0-1\", \"metricSectionId\": \"s0\", \"runsCountToCompare\": 100000}, {\"type\": \"BAR\", \"metricKey\": \"test_auc\", \"selectedMetricKeys\": [\"test_auc\"], \"uuid\": \"c0-2\", \"metricSectionId\": \"s0\", \"runsCountToCompare\": 100000}], \"runsHiddenMode\": \"SHOW_ALL\"}"}',1);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.484d16fd0b00aaef','{"name": "Finished: the methods", "createdAt": 1798536103130, "state": "{\"searchFilter\": \"tags.`rolltune.job` = ''484d16fd0b00aaef'' and tags.`rolltune.level` = ''method''\", \"orderByKey\": \"metrics.`validation`\", \"orderByAsc\": false, \"selectedColumns\": [\"metrics.`test_tpr_at_fpr`\", \"metrics.`validation`\", \"metrics.`test_tpr`\", \"metrics.`test_fpr`\"], \"isAccordionReordered\": true, \"compareRunSections\": [{\"uuid\": \"s0\", \"name\": \"ROLL undecided: +0.05 (-0.21 to +0.27)\", \"display\": true, \"isReordered\": true, \"columns\": 3, \"cardHeight\": 330}, {\"uuid\": \"s1\", \"name\": \"Deploy cslr: it catches 6 of 19\", \"display\": true, \"isReordered\": true, \"columns\": 2, \"cardHeight\": 260}, {\"uuid\": \"s2\", \"name\": \"Model metrics\", \"display\": false, \"isReordered\": true, \"columns\": 3, \"cardHeight\": 330}], \"compareRunCharts\": [{\"type\": \"BAR\", \"metricKey\": \"test_tpr_at_fpr\", \"selectedMetricKeys\": [\"test_tpr_at_fpr\"], \"uuid\": \"c0-0\", \"metricSectionId\": \"s0\", \"runsCountToCompare\": 100000}, {\"type\": \"LINE\", \"metricKey\": \"roc_tpr\", \"selectedMetricKeys\": [\"roc_tpr\"], \"xAxisKey\": \"metric\", \"useGlobalXaxisKey\": false, \"scaleType\": \"linear\", \"lineSmoothness\": 0, \"displayPoints\": false, \"selectedXAxisMetricKey\": \"roc_fpr\", \"range\": {\"xMin\": 0, \"xMax\": 0.25}, \"uuid\": \"c0-1\", \"metricSectionId\": \"s0\", \"runsCountToCompare\": 100000}, {\"type\": \"LINE\", \"metricKey\": \"best_validation\", \"selectedMetricKeys\": [\"best_validation\"], \"xAxisKey\": \"step\", \"useGlobalXaxisKey\": false, \"scaleType\": \"linear\", \"lineSmoothness\": 0, \"displayPoints\": false, \"uuid\": \"c0-2\", \"metricSectionId\": \"s0\", \"runsCountToCompare\": 100000}, {\"type\": \"BAR\", \"metricKey\": \"test_caught\", \"selectedMetricKeys\": [\"test_caught\"], \"uuid\": \"c1-0\", \"metricSectionId\": \"s1\", \"runsCountToCompare\": 100000}, {\"type\": \"BAR\", \"metricKey\": \"test_false_alarms\", \"selectedMetricKeys\": [\"test_false_alarms\"], \"uuid\": \"c1-1\", \"metricSectionId\": \"s1\", \"runsCountToCompare\": 100000}], \"runsHiddenMode\": \"SHOW_ALL\"}"}',1);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.484d16fd0b00aaef-configurations','{"name": "Finished: every configuration", "createdAt": 1798536103130, "state": "{\"searchFilter\": \"tags.`rolltune.job` = ''484d16fd0b00aaef'' and tags.`rolltune.level` = ''configuration''\", \"orderByKey\": \"metrics.`validation`\", \"orderByAsc\": false, \"selectedColumns\": [\"metrics.`validation`\", \"metrics.`validation_auc`\", \"params.`bandwidth_scale`\", \"params.`train_fpr`\", \"params.`lr`\", \"params.`c_pos`\", \"params.`l2`\"], \"isAccordionReordered\": true, \"compareRunSections\": [{\"uuid\": \"s0\", \"name\": \"roll-linear\", \"display\": true, \"isReordered\": true, \"columns\": 1, \"cardHeight\": 330}, {\"uuid\": \"s1\", \"name\": \"cslr\", \"display\": true, \"isReordered\": true, \"columns\": 1, \"cardHeight\": 330}, {\"uuid\": \"s2\", \"name\": \"Model metrics\", \"display\": false, \"isReordered\": true, \"columns\": 3, \"cardHeight\": 330}], \"compareRunCharts\": [{\"type\": \"PARALLEL\", \"selectedParams\": [\"bandwidth_scale\", \"train_fpr\", \"lr\"], \"selectedMetrics\": [\"validation\"], \"showAllRuns\": true, \"uuid\": \"c0-0\", \"metricSectionId\": \"s0\", \"runsCountToCompare\": 100000}, {\"type\": \"PARALLEL\", \"selectedParams\": [\"c_pos\", \"l2\"], \"selectedMetrics\": [\"validation\"], \"showAllRuns\": true, \"uuid\": \"c1-0\", \"metricSectionId\": \"s1\", \"runsCountToCompare\": 100000}], \"runsHiddenMode\": \"SHOW_ALL\"}"}',1);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.1cbda24c240c1617','{"name": "Unfinished: the methods", "createdAt": 1798536120470, "state": "{\"searchFilter\": \"tags.`rolltune.job` = ''1cbda24c240c1617'' and tags.`rolltune.level` = ''method''\", \"orderByKey\": \"metrics.`validation`\", \"orderByAsc\": false, \"selectedColumns\": [\"metrics.`test_tpr_at_fpr`\", \"metrics.`validation`\", \"metrics.`test_tpr`\", \"metrics.`test_fpr`\"], \"isAccordionReordered\": true, \"compareRunSections\": [{\"uuid\": \"s0\", \"name\": \"No verdict. State: running\", \"display\": true, \"isReordered\": true, \"columns\": 2, \"cardHeight\": 330}, {\"uuid\": \"s1\", \"name\": \"Model metrics\", \"display\": false, \"isReordered\": true, \"columns\": 3, \"cardHeight\": 330}], \"compareRunCharts\": [{\"type\": \"LINE\", \"metricKey\": \"best_validation\", \"selectedMetricKeys\": [\"best_validation\"], \"xAxisKey\": \"step\", \"useGlobalXaxisKey\": false, \"scaleType\": \"linear\", \"lineSmoothness\": 0, \"displayPoints\": false, \"uuid\": \"c0-0\", \"metricSectionId\": \"s0\", \"runsCountToCompare\": 100000}], \"runsHiddenMode\": \"SHOW_ALL\"}"}',1);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.1cbda24c240c1617-configurations','{"name": "Unfinished: every configuration", "createdAt": 1798536120470, "state": "{\"searchFilter\": \"tags.`rolltune.job` = ''1cbda24c240c1617'' and tags.`rolltune.level` = ''configuration''\", \"orderByKey\": \"metrics.`validation`\", \"orderByAsc\": false, \"selectedColumns\": [\"metrics.`validation`\", \"metrics.`validation_auc`\", \"params.`bandwidth_scale`\", \"params.`train_fpr`\", \"params.`lr`\", \"params.`c_pos`\", \"params.`l2`\"], \"isAccordionReordered\": true, \"compareRunSections\": [{\"uuid\": \"s0\", \"name\": \"roll\", \"display\": true, \"isReordered\": true, \"columns\": 1, \"cardHeight\": 330}, {\"uuid\": \"s1\", \"name\": \"cslr\", \"display\": true, \"isReordered\": true, \"columns\": 1, \"cardHeight\": 330}, {\"uuid\": \"s2\", \"name\": \"Model metrics\", \"display\": false, \"isReordered\": true, \"columns\": 3, \"cardHeight\": 330}], \"compareRunCharts\": [{\"type\": \"PARALLEL\", \"selectedParams\": [\"bandwidth_scale\", \"train_fpr\", \"lr\"], \"selectedMetrics\": [\"validation\"], \"showAllRuns\": true, \"uuid\": \"c0-0\", \"metricSectionId\": \"s0\", \"runsCountToCompare\": 100000}, {\"type\": \"PARALLEL\", \"selectedParams\": [\"c_pos\", \"l2\"], \"selectedMetrics\": [\"validation\"], \"showAllRuns\": true, \"uuid\": \"c1-0\", \"metricSectionId\": \"s1\", \"runsCountToCompare\": 100000}], \"runsHiddenMode\": \"SHOW_ALL\"}"}',1);
CREATE TABLE "experiments" (
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	artifact_location VARCHAR(256), 
	lifecycle_stage VARCHAR(32), 
	creation_time BIGINT, 
	last_update_time BIGINT, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT experiment_pk PRIMARY KEY (experiment_id), 
	CONSTRAINT experiments_lifecycle_stage CHECK (lifecycle_stage IN ('active', 'deleted')), 
	CONSTRAINT uq_experiments_workspace_name UNIQUE (workspace, name)
);
INSERT INTO "experiments" VALUES(0,'Default','/@HOME@/mlruns/0','active',1798536107362,1798536107362,'default');
INSERT INTO "experiments" VALUES(1,'dense.csv (e453ff34)','file:///@HOME@/mlflow-artifacts','active',1798536107498,1798536107498,'default');
CREATE TABLE guardrail_configs (
	endpoint_id VARCHAR(36) NOT NULL, 
	guardrail_id VARCHAR(36) NOT NULL, 
	execution_order INTEGER, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT guardrail_configs_pk PRIMARY KEY (endpoint_id, guardrail_id), 
	CONSTRAINT fk_guardrail_configs_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE, 
	CONSTRAINT fk_guardrail_configs_guardrail_id FOREIGN KEY(guardrail_id) REFERENCES guardrails (guardrail_id) ON DELETE CASCADE
);
CREATE TABLE guardrails (
	guardrail_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	scorer_version INTEGER NOT NULL, 
	stage VARCHAR(32) NOT NULL, 
	action VARCHAR(32) NOT NULL, 
	action_endpoint_id VARCHAR(36), 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT guardrails_pk PRIMARY KEY (guardrail_id), 
	CONSTRAINT fk_guardrails_scorer_version FOREIGN KEY(scorer_id, scorer_version) REFERENCES scorer_versions (scorer_id, scorer_version), 
	CONSTRAINT fk_guardrails_action_endpoint_id FOREIGN KEY(action_endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE SET NULL
);
CREATE TABLE input_tags (
	input_uuid VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	value VARCHAR(500) NOT NULL, 
	CONSTRAINT input_tags_pk PRIMARY KEY (input_uuid, name)
);
CREATE TABLE inputs (
	input_uuid VARCHAR(36) NOT NULL, 
	source_type VARCHAR(36) NOT NULL, 
	source_id VARCHAR(36) NOT NULL, 
	destination_type VARCHAR(36) NOT NULL, 
	destination_id VARCHAR(36) NOT NULL, step BIGINT DEFAULT '0' NOT NULL, 
	CONSTRAINT inputs_pk PRIMARY KEY (source_type, source_id, destination_type, destination_id)
);
INSERT INTO "inputs" VALUES('f8c6753b208247c79bbb7e70df454c2b','RUN_OUTPUT','5935861cd025478fba84d1face89edda','MODEL_OUTPUT','m-cc236fc303984ebc9959862716de31ed',0);
INSERT INTO "inputs" VALUES('b674b5fa7f5245f0bf24763523ecd410','RUN_OUTPUT','6edf34c2f9a1407bbb4ddb1f11479f35','MODEL_OUTPUT','m-10923094266043b8a97a4261892157d8',0);
CREATE TABLE issue_categories (
	issue_id VARCHAR(36) NOT NULL, 
	category_hash VARCHAR(64) NOT NULL, 
	category TEXT NOT NULL, 
	CONSTRAINT issue_categories_pk PRIMARY KEY (issue_id, category_hash), 
	CONSTRAINT fk_issue_categories_issue_id FOREIGN KEY(issue_id) REFERENCES issues (issue_id) ON DELETE CASCADE
);
CREATE TABLE issues (
	issue_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	description TEXT NOT NULL, 
	status VARCHAR(50) NOT NULL, 
	severity VARCHAR(50), 
	root_causes TEXT, 
	source_run_id VARCHAR(32), 
	categories TEXT, 
	created_timestamp BIGINT NOT NULL, 
	last_updated_timestamp BIGINT NOT NULL, 
	created_by VARCHAR(255), last_seen_timestamp BIGINT, last_updated_by VARCHAR(255), metadata TEXT, 
	CONSTRAINT issues_pk PRIMARY KEY (issue_id), 
	CONSTRAINT fk_issues_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT fk_issues_source_run_id FOREIGN KEY(source_run_id) REFERENCES runs (run_uuid) ON DELETE SET NULL
);
CREATE TABLE job_locks (
	lock_key VARCHAR(255) NOT NULL, 
	job_id VARCHAR(36) NOT NULL, 
	acquired_at BIGINT NOT NULL, 
	CONSTRAINT job_locks_pk PRIMARY KEY (lock_key), 
	CONSTRAINT fk_job_locks_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
CREATE TABLE "jobs" (
	id VARCHAR(36) NOT NULL, 
	creation_time BIGINT NOT NULL, 
	job_name VARCHAR(500) NOT NULL, 
	params TEXT NOT NULL, 
	timeout FLOAT, 
	status INTEGER NOT NULL, 
	result TEXT, 
	retry_count INTEGER NOT NULL, 
	last_update_time BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, status_details JSON, creator VARCHAR(255), executor_backend VARCHAR(255), lease_expires_at BIGINT, status_message TEXT, progress JSON, progress_updated_at BIGINT, token_hash VARCHAR(64), scoped_permissions JSON, next_attempt_at BIGINT, 
	CONSTRAINT jobs_pk PRIMARY KEY (id)
);
CREATE TABLE label_schemas (
	schema_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	type VARCHAR(16) NOT NULL, 
	instruction TEXT, 
	enable_comment BOOLEAN DEFAULT '0' NOT NULL, 
	input_type VARCHAR(32) NOT NULL, 
	input_config TEXT NOT NULL, 
	created_by VARCHAR(255), 
	created_time BIGINT NOT NULL, 
	last_update_time BIGINT NOT NULL, 
	is_default BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT label_schemas_pk PRIMARY KEY (schema_id), 
	CONSTRAINT fk_label_schemas_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT uq_label_schemas_exp_name UNIQUE (experiment_id, name)
);
CREATE TABLE "latest_metrics" (
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT NOT NULL, 
	timestamp BIGINT, 
	step BIGINT NOT NULL, 
	is_nan BOOLEAN NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT latest_metric_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid), 
	CHECK (is_nan IN (0, 1))
);
INSERT INTO "latest_metrics" VALUES('validation',4.00071123755334268068e-01,1798536117667,0,0,'f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "latest_metrics" VALUES('validation_auc',7.61825240867563202584e-01,1798536117667,0,0,'f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "latest_metrics" VALUES('nearby',4.51282060682494767789e-01,1798536117667,0,0,'f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "latest_metrics" VALUES('validation',3.59886201991465148886e-01,1798536117680,0,0,'3a87fcc07eb946bcaaf7d06df79200ee');
INSERT INTO "latest_metrics" VALUES('validation_auc',7.83299848953674215934e-01,1798536117680,0,0,'3a87fcc07eb946bcaaf7d06df79200ee');
INSERT INTO "latest_metrics" VALUES('nearby',4.40345866756610138104e-01,1798536117680,0,0,'3a87fcc07eb946bcaaf7d06df79200ee');
INSERT INTO "latest_metrics" VALUES('validation',3.86913229018492177413e-01,1798536117851,0,0,'9f982f22b842486cbd64cdeacc4b16b5');
INSERT INTO "latest_metrics" VALUES('validation_auc',7.86175961637166187401e-01,1798536117851,0,0,'9f982f22b842486cbd64cdeacc4b16b5');
INSERT INTO "latest_metrics" VALUES('nearby',4.5530385241454152112e-01,1798536117851,0,0,'9f982f22b842486cbd64cdeacc4b16b5');
INSERT INTO "latest_metrics" VALUES('validation',4.26386913229018504889e-01,1798536117888,0,0,'3e5934684e9447f190f53017988e4326');
INSERT INTO "latest_metrics" VALUES('validation_auc',7.9064319338329114295e-01,1798536117888,0,0,'3e5934684e9447f190f53017988e4326');
INSERT INTO "latest_metrics" VALUES('nearby',4.73372585825108882495e-01,1798536117888,0,0,'3e5934684e9447f190f53017988e4326');
INSERT INTO "latest_metrics" VALUES('validation',4.5270270270270274171e-01,1798536117915,0,0,'34e4604c0e894d99907513b042846182');
INSERT INTO "latest_metrics" VALUES('validation_auc',7.73666979513425445702e-01,1798536117915,0,0,'34e4604c0e894d99907513b042846182');
INSERT INTO "latest_metrics" VALUES('nearby',0.470401152644777,1798536117915,0,0,'34e4604c0e894d99907513b042846182');
INSERT INTO "latest_metrics" VALUES('validation',4.25675675675675657672e-01,1798536118090,0,0,'5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "latest_metrics" VALUES('validation_auc',7.97319294335029571385e-01,1798536118090,0,0,'5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "latest_metrics" VALUES('nearby',5.07213195289700879975e-01,1798536118090,0,0,'5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "latest_metrics" VALUES('best_validation',4.5270270270270274171e-01,1798536103130,3,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('best_validation',4.26386913229018504889e-01,1798536103130,3,0,'6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "latest_metrics" VALUES('test_tpr_at_fpr',0.631578947368421,1798536118350,0,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('test_pauc',4.40191387559808633422e-01,1798536118350,0,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('test_auc',7.69030013049151750514e-01,1798536118350,0,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('test_tpr',3.15789473684210508785e-01,1798536118350,0,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('test_fpr',8.26446280991735560128e-03,1798536118350,0,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('validation',4.25675675675675657672e-01,1798536118350,0,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('threshold',6.00022614002227783203e-01,1798536118350,0,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('test_caught',6.0,1798536118350,0,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('test_false_alarms',1.0,1798536118350,0,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('vs_cslr_difference',5.26315789473683626198e-02,1798536118350,0,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('vs_cslr_low',-2.08158224135597758053e-01,1798536118350,0,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('vs_cslr_high',2.7081640221894737186e-01,1798536118350,0,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('roc_fpr',1.0,1798536118350,40,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('roc_tpr',1.0,1798536118350,40,0,'5935861cd025478fba84d1face89edda');
INSERT INTO "latest_metrics" VALUES('test_tpr_at_fpr',5.78947368421052654952e-01,1798536118350,0,0,'6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "latest_metrics" VALUES('test_pauc',4.57155284906481107487e-01,1798536118350,0,0,'6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "latest_metrics" VALUES('test_auc',8.54284471509351939211e-01,1798536118350,0,0,'6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "latest_metrics" VALUES('test_tpr',3.15789473684210508785e-01,1798536118350,0,0,'6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "latest_metrics" VALUES('test_fpr',8.26446280991735560128e-03,1798536118350,0,0,'6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "latest_metrics" VALUES('validation',4.26386913229018504889e-01,1798536118350,0,0,'6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "latest_metrics" VALUES('threshold',0.563969612121582,1798536118350,0,0,'6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "latest_metrics" VALUES('test_caught',6.0,1798536118350,0,0,'6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "latest_metrics" VALUES('test_false_alarms',1.0,1798536118350,0,0,'6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "latest_metrics" VALUES('roc_fpr',1.0,1798536118350,40,0,'6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "latest_metrics" VALUES('roc_tpr',1.0,1798536118350,40,0,'6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "latest_metrics" VALUES('test_tpr_at_fpr',5.78947368421052654952e-01,1798536118350,0,0,'b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "latest_metrics" VALUES('test_pauc',4.57155284906481107487e-01,1798536118350,0,0,'b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "latest_metrics" VALUES('test_auc',8.54284471509351939211e-01,1798536118350,0,0,'b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "latest_metrics" VALUES('test_tpr',3.15789473684210508785e-01,1798536118350,0,0,'b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "latest_metrics" VALUES('test_fpr',8.26446280991735560128e-03,1798536118350,0,0,'b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "latest_metrics" VALUES('validation',4.26386913229018504889e-01,1798536118350,0,0,'b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "latest_metrics" VALUES('threshold',0.563969612121582,1798536118350,0,0,'b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "latest_metrics" VALUES('test_caught',6.0,1798536118350,0,0,'b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "latest_metrics" VALUES('test_false_alarms',1.0,1798536118350,0,0,'b149d4d2ab434cea8244f75c9c81ccc3');
CREATE TABLE logged_model_metrics (
	model_id VARCHAR(36) NOT NULL, 
	metric_name VARCHAR(500) NOT NULL, 
	metric_timestamp_ms BIGINT NOT NULL, 
	metric_step BIGINT NOT NULL, 
	metric_value FLOAT, 
	experiment_id INTEGER NOT NULL, 
	run_id VARCHAR(32) NOT NULL, 
	dataset_uuid VARCHAR(36), 
	dataset_name VARCHAR(500), 
	dataset_digest VARCHAR(36), 
	CONSTRAINT logged_model_metrics_pk PRIMARY KEY (model_id, metric_name, metric_timestamp_ms, metric_step, run_id), 
	CONSTRAINT fk_logged_model_metrics_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_metrics_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE, 
	CONSTRAINT fk_logged_model_metrics_run_id FOREIGN KEY(run_id) REFERENCES runs (run_uuid) ON DELETE CASCADE
);
CREATE TABLE logged_model_params (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	param_key VARCHAR(255) NOT NULL, 
	param_value TEXT NOT NULL, 
	CONSTRAINT logged_model_params_pk PRIMARY KEY (model_id, param_key), 
	CONSTRAINT fk_logged_model_params_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_params_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE
);
INSERT INTO "logged_model_params" VALUES('m-cc236fc303984ebc9959862716de31ed',1,'bandwidth_scale','4.174430197367161');
INSERT INTO "logged_model_params" VALUES('m-cc236fc303984ebc9959862716de31ed',1,'train_fpr','0.022029629836334604');
INSERT INTO "logged_model_params" VALUES('m-cc236fc303984ebc9959862716de31ed',1,'lr','0.2472912131299723');
INSERT INTO "logged_model_params" VALUES('m-cc236fc303984ebc9959862716de31ed',1,'pull','15.0');
INSERT INTO "logged_model_params" VALUES('m-cc236fc303984ebc9959862716de31ed',1,'bandwidth_rule','silverman');
INSERT INTO "logged_model_params" VALUES('m-cc236fc303984ebc9959862716de31ed',1,'kernel','logistic');
INSERT INTO "logged_model_params" VALUES('m-cc236fc303984ebc9959862716de31ed',1,'cross_entropy','0.0');
INSERT INTO "logged_model_params" VALUES('m-10923094266043b8a97a4261892157d8',1,'c_pos','1');
INSERT INTO "logged_model_params" VALUES('m-10923094266043b8a97a4261892157d8',1,'c_neg','1.0');
INSERT INTO "logged_model_params" VALUES('m-10923094266043b8a97a4261892157d8',1,'l2','0.00822445956638027');
CREATE TABLE logged_model_tags (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	tag_key VARCHAR(255) NOT NULL, 
	tag_value TEXT NOT NULL, 
	CONSTRAINT logged_model_tags_pk PRIMARY KEY (model_id, tag_key), 
	CONSTRAINT fk_logged_model_tags_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_tags_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE
);
INSERT INTO "logged_model_tags" VALUES('m-cc236fc303984ebc9959862716de31ed',1,'rolltune.job','484d16fd0b00aaef');
INSERT INTO "logged_model_tags" VALUES('m-cc236fc303984ebc9959862716de31ed',1,'rolltune.method','roll-linear');
INSERT INTO "logged_model_tags" VALUES('m-10923094266043b8a97a4261892157d8',1,'rolltune.job','484d16fd0b00aaef');
INSERT INTO "logged_model_tags" VALUES('m-10923094266043b8a97a4261892157d8',1,'rolltune.method','cslr');
CREATE TABLE logged_models (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(500) NOT NULL, 
	artifact_location VARCHAR(1000) NOT NULL, 
	creation_timestamp_ms BIGINT NOT NULL, 
	last_updated_timestamp_ms BIGINT NOT NULL, 
	status INTEGER NOT NULL, 
	lifecycle_stage VARCHAR(32), 
	model_type VARCHAR(500), 
	source_run_id VARCHAR(32), 
	status_message VARCHAR(1000), 
	CONSTRAINT logged_models_pk PRIMARY KEY (model_id), 
	CONSTRAINT logged_models_lifecycle_stage_check CHECK (lifecycle_stage IN ('active', 'deleted')), 
	CONSTRAINT fk_logged_models_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
INSERT INTO "logged_models" VALUES('m-cc236fc303984ebc9959862716de31ed',1,'roll-linear','file:///@HOME@/mlflow-artifacts/models/m-cc236fc303984ebc9959862716de31ed/artifacts',1798536118544,1798536118980,2,'active',NULL,'5935861cd025478fba84d1face89edda',NULL);
INSERT INTO "logged_models" VALUES('m-10923094266043b8a97a4261892157d8',1,'cslr','file:///@HOME@/mlflow-artifacts/models/m-10923094266043b8a97a4261892157d8/artifacts',1798536118986,1798536119017,2,'active',NULL,'6edf34c2f9a1407bbb4ddb1f11479f35',NULL);
CREATE TABLE mcp_access_endpoints (
	id VARCHAR(36) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	server_name VARCHAR(256) NOT NULL, 
	server_version VARCHAR(128), 
	server_alias VARCHAR(256), 
	url VARCHAR(2048) NOT NULL, 
	transport_type VARCHAR(32) DEFAULT 'streamable-http' NOT NULL, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_access_endpoints_pk PRIMARY KEY (id), 
	CONSTRAINT mcp_access_endpoints_server_fkey FOREIGN KEY(workspace, server_name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_aliases (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	alias VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	CONSTRAINT mcp_server_aliases_pk PRIMARY KEY (workspace, name, alias), 
	CONSTRAINT mcp_server_aliases_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT mcp_server_tags_pk PRIMARY KEY (workspace, name, "key"), 
	CONSTRAINT mcp_server_tags_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_version_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT mcp_server_version_tags_pk PRIMARY KEY (workspace, name, version, "key"), 
	CONSTRAINT mcp_server_version_tags_version_fkey FOREIGN KEY(workspace, name, version) REFERENCES mcp_server_versions (workspace, name, version) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_versions (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	version_major INTEGER NOT NULL, 
	version_minor INTEGER NOT NULL, 
	version_patch INTEGER NOT NULL, 
	version_prerelease_sort_key VARCHAR(512) NOT NULL, 
	server_json JSON NOT NULL, 
	status VARCHAR(20) DEFAULT 'draft' NOT NULL, 
	tools JSON, 
	source VARCHAR(512), 
	connect_options JSON, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_server_versions_pk PRIMARY KEY (workspace, name, version), 
	CONSTRAINT mcp_server_versions_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_servers (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	display_name VARCHAR(256), 
	description TEXT, 
	icons JSON, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_servers_pk PRIMARY KEY (workspace, name)
);
CREATE TABLE "metrics" (
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT NOT NULL, 
	timestamp BIGINT NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	step BIGINT DEFAULT '0' NOT NULL, 
	is_nan BOOLEAN DEFAULT '0' NOT NULL, 
	CONSTRAINT metric_pk PRIMARY KEY ("key", timestamp, step, run_uuid, value, is_nan), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid), 
	CHECK (is_nan IN (0, 1))
);
INSERT INTO "metrics" VALUES('validation',4.00071123755334268068e-01,1798536117667,'f4fa4e65329544b0b82e4d30899337df',0,0);
INSERT INTO "metrics" VALUES('validation_auc',7.61825240867563202584e-01,1798536117667,'f4fa4e65329544b0b82e4d30899337df',0,0);
INSERT INTO "metrics" VALUES('nearby',4.51282060682494767789e-01,1798536117667,'f4fa4e65329544b0b82e4d30899337df',0,0);
INSERT INTO "metrics" VALUES('validation',3.59886201991465148886e-01,1798536117680,'3a87fcc07eb946bcaaf7d06df79200ee',0,0);
INSERT INTO "metrics" VALUES('validation_auc',7.83299848953674215934e-01,1798536117680,'3a87fcc07eb946bcaaf7d06df79200ee',0,0);
INSERT INTO "metrics" VALUES('nearby',4.40345866756610138104e-01,1798536117680,'3a87fcc07eb946bcaaf7d06df79200ee',0,0);
INSERT INTO "metrics" VALUES('validation',3.86913229018492177413e-01,1798536117851,'9f982f22b842486cbd64cdeacc4b16b5',0,0);
INSERT INTO "metrics" VALUES('validation_auc',7.86175961637166187401e-01,1798536117851,'9f982f22b842486cbd64cdeacc4b16b5',0,0);
INSERT INTO "metrics" VALUES('nearby',4.5530385241454152112e-01,1798536117851,'9f982f22b842486cbd64cdeacc4b16b5',0,0);
INSERT INTO "metrics" VALUES('validation',4.26386913229018504889e-01,1798536117888,'3e5934684e9447f190f53017988e4326',0,0);
INSERT INTO "metrics" VALUES('validation_auc',7.9064319338329114295e-01,1798536117888,'3e5934684e9447f190f53017988e4326',0,0);
INSERT INTO "metrics" VALUES('nearby',4.73372585825108882495e-01,1798536117888,'3e5934684e9447f190f53017988e4326',0,0);
INSERT INTO "metrics" VALUES('validation',4.5270270270270274171e-01,1798536117915,'34e4604c0e894d99907513b042846182',0,0);
INSERT INTO "metrics" VALUES('validation_auc',7.73666979513425445702e-01,1798536117915,'34e4604c0e894d99907513b042846182',0,0);
INSERT INTO "metrics" VALUES('nearby',0.470401152644777,1798536117915,'34e4604c0e894d99907513b042846182',0,0);
INSERT INTO "metrics" VALUES('validation',4.25675675675675657672e-01,1798536118090,'5926e212d2ef4cb6863e723845a766d9',0,0);
INSERT INTO "metrics" VALUES('validation_auc',7.97319294335029571385e-01,1798536118090,'5926e212d2ef4cb6863e723845a766d9',0,0);
INSERT INTO "metrics" VALUES('nearby',5.07213195289700879975e-01,1798536118090,'5926e212d2ef4cb6863e723845a766d9',0,0);
INSERT INTO "metrics" VALUES('best_validation',4.00071123755334268068e-01,1798536103130,'5935861cd025478fba84d1face89edda',1,0);
INSERT INTO "metrics" VALUES('best_validation',4.5270270270270274171e-01,1798536103130,'5935861cd025478fba84d1face89edda',2,0);
INSERT INTO "metrics" VALUES('best_validation',4.5270270270270274171e-01,1798536103130,'5935861cd025478fba84d1face89edda',3,0);
INSERT INTO "metrics" VALUES('best_validation',3.59886201991465148886e-01,1798536103130,'6edf34c2f9a1407bbb4ddb1f11479f35',1,0);
INSERT INTO "metrics" VALUES('best_validation',3.86913229018492177413e-01,1798536103130,'6edf34c2f9a1407bbb4ddb1f11479f35',2,0);
INSERT INTO "metrics" VALUES('best_validation',4.26386913229018504889e-01,1798536103130,'6edf34c2f9a1407bbb4ddb1f11479f35',3,0);
INSERT INTO "metrics" VALUES('test_tpr_at_fpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',0,0);
INSERT INTO "metrics" VALUES('test_pauc',4.40191387559808633422e-01,1798536118350,'5935861cd025478fba84d1face89edda',0,0);
INSERT INTO "metrics" VALUES('test_auc',7.69030013049151750514e-01,1798536118350,'5935861cd025478fba84d1face89edda',0,0);
INSERT INTO "metrics" VALUES('test_tpr',3.15789473684210508785e-01,1798536118350,'5935861cd025478fba84d1face89edda',0,0);
INSERT INTO "metrics" VALUES('test_fpr',8.26446280991735560128e-03,1798536118350,'5935861cd025478fba84d1face89edda',0,0);
INSERT INTO "metrics" VALUES('validation',4.25675675675675657672e-01,1798536118350,'5935861cd025478fba84d1face89edda',0,0);
INSERT INTO "metrics" VALUES('threshold',6.00022614002227783203e-01,1798536118350,'5935861cd025478fba84d1face89edda',0,0);
INSERT INTO "metrics" VALUES('test_caught',6.0,1798536118350,'5935861cd025478fba84d1face89edda',0,0);
INSERT INTO "metrics" VALUES('test_false_alarms',1.0,1798536118350,'5935861cd025478fba84d1face89edda',0,0);
INSERT INTO "metrics" VALUES('vs_cslr_difference',5.26315789473683626198e-02,1798536118350,'5935861cd025478fba84d1face89edda',0,0);
INSERT INTO "metrics" VALUES('vs_cslr_low',-2.08158224135597758053e-01,1798536118350,'5935861cd025478fba84d1face89edda',0,0);
INSERT INTO "metrics" VALUES('vs_cslr_high',2.7081640221894737186e-01,1798536118350,'5935861cd025478fba84d1face89edda',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.26446280991735560128e-03,1798536118350,'5935861cd025478fba84d1face89edda',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.65289256198347112025e-02,1798536118350,'5935861cd025478fba84d1face89edda',1,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.47933884297520668038e-02,1798536118350,'5935861cd025478fba84d1face89edda',2,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.30578512396694224051e-02,1798536118350,'5935861cd025478fba84d1face89edda',3,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.13223140495867780064e-02,1798536118350,'5935861cd025478fba84d1face89edda',4,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.95867768595041336077e-02,1798536118350,'5935861cd025478fba84d1face89edda',5,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.05,1798536118350,'5935861cd025478fba84d1face89edda',6,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.7851239669421489209e-02,1798536118350,'5935861cd025478fba84d1face89edda',7,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.61157024793388448102e-02,1798536118350,'5935861cd025478fba84d1face89edda',8,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0743801652892562,1798536118350,'5935861cd025478fba84d1face89edda',9,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.26446280991735560128e-02,1798536118350,'5935861cd025478fba84d1face89edda',10,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.09090909090909116141e-02,1798536118350,'5935861cd025478fba84d1face89edda',11,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.91735537190082672154e-02,1798536118350,'5935861cd025478fba84d1face89edda',12,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.07438016528925622816e-01,1798536118350,'5935861cd025478fba84d1face89edda',13,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.23966942148760334019e-01,1798536118350,'5935861cd025478fba84d1face89edda',14,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.3223140495867768962e-01,1798536118350,'5935861cd025478fba84d1face89edda',15,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.40495867768595045221e-01,1798536118350,'5935861cd025478fba84d1face89edda',16,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.57024793388429756424e-01,1798536118350,'5935861cd025478fba84d1face89edda',17,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.65289256198347112025e-01,1798536118350,'5935861cd025478fba84d1face89edda',18,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.81818181818181823228e-01,1798536118350,'5935861cd025478fba84d1face89edda',19,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.9834710743801653443e-01,1798536118350,'5935861cd025478fba84d1face89edda',20,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.14876033057851245633e-01,1798536118350,'5935861cd025478fba84d1face89edda',21,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.31404958677685956836e-01,1798536118350,'5935861cd025478fba84d1face89edda',22,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.47933884297520668038e-01,1798536118350,'5935861cd025478fba84d1face89edda',23,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.72727272727272707086e-01,1798536118350,'5935861cd025478fba84d1face89edda',24,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.97520661157024801646e-01,1798536118350,'5935861cd025478fba84d1face89edda',25,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.22314049586776840694e-01,1798536118350,'5935861cd025478fba84d1face89edda',26,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.47107438016528935254e-01,1798536118350,'5935861cd025478fba84d1face89edda',27,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.80165289256198357659e-01,1798536118350,'5935861cd025478fba84d1face89edda',28,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.04958677685950396707e-01,1798536118350,'5935861cd025478fba84d1face89edda',29,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.46280991735537202469e-01,1798536118350,'5935861cd025478fba84d1face89edda',30,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.79338842975206624874e-01,1798536118350,'5935861cd025478fba84d1face89edda',31,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.20661157024793430636e-01,1798536118350,'5935861cd025478fba84d1face89edda',32,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.61983471074380180887e-01,1798536118350,'5935861cd025478fba84d1face89edda',33,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.11570247933884258983e-01,1798536118350,'5935861cd025478fba84d1face89edda',34,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.69421487603305775948e-01,1798536118350,'5935861cd025478fba84d1face89edda',35,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.71900826446281,1798536118350,'5935861cd025478fba84d1face89edda',36,0);
INSERT INTO "metrics" VALUES('roc_fpr',7.85123966942148809877e-01,1798536118350,'5935861cd025478fba84d1face89edda',37,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.51239669421487654688e-01,1798536118350,'5935861cd025478fba84d1face89edda',38,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.25619834710743827344e-01,1798536118350,'5935861cd025478fba84d1face89edda',39,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.0,1798536118350,'5935861cd025478fba84d1face89edda',40,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798536118350,'5935861cd025478fba84d1face89edda',0,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.21052631578947345047e-01,1798536118350,'5935861cd025478fba84d1face89edda',1,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.21052631578947345047e-01,1798536118350,'5935861cd025478fba84d1face89edda',2,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798536118350,'5935861cd025478fba84d1face89edda',3,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',4,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',5,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',6,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',7,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',8,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',9,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',10,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',11,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',12,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',13,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',14,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',15,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',16,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',17,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',18,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',19,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',20,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',21,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',22,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',23,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',24,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'5935861cd025478fba84d1face89edda',25,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798536118350,'5935861cd025478fba84d1face89edda',26,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798536118350,'5935861cd025478fba84d1face89edda',27,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798536118350,'5935861cd025478fba84d1face89edda',28,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.89473684210526327476e-01,1798536118350,'5935861cd025478fba84d1face89edda',29,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.89473684210526327476e-01,1798536118350,'5935861cd025478fba84d1face89edda',30,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798536118350,'5935861cd025478fba84d1face89edda',31,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798536118350,'5935861cd025478fba84d1face89edda',32,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798536118350,'5935861cd025478fba84d1face89edda',33,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798536118350,'5935861cd025478fba84d1face89edda',34,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798536118350,'5935861cd025478fba84d1face89edda',35,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798536118350,'5935861cd025478fba84d1face89edda',36,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798536118350,'5935861cd025478fba84d1face89edda',37,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.94736842105263163738e-01,1798536118350,'5935861cd025478fba84d1face89edda',38,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.4736842105263163738e-01,1798536118350,'5935861cd025478fba84d1face89edda',39,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798536118350,'5935861cd025478fba84d1face89edda',40,0);
INSERT INTO "metrics" VALUES('test_tpr_at_fpr',5.78947368421052654952e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',0,0);
INSERT INTO "metrics" VALUES('test_pauc',4.57155284906481107487e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',0,0);
INSERT INTO "metrics" VALUES('test_auc',8.54284471509351939211e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',0,0);
INSERT INTO "metrics" VALUES('test_tpr',3.15789473684210508785e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',0,0);
INSERT INTO "metrics" VALUES('test_fpr',8.26446280991735560128e-03,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',0,0);
INSERT INTO "metrics" VALUES('validation',4.26386913229018504889e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',0,0);
INSERT INTO "metrics" VALUES('threshold',0.563969612121582,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',0,0);
INSERT INTO "metrics" VALUES('test_caught',6.0,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',0,0);
INSERT INTO "metrics" VALUES('test_false_alarms',1.0,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.26446280991735560128e-03,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.65289256198347112025e-02,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',1,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.47933884297520668038e-02,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',2,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.30578512396694224051e-02,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',3,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.13223140495867780064e-02,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',4,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.95867768595041336077e-02,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',5,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.05,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',6,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.7851239669421489209e-02,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',7,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.61157024793388448102e-02,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',8,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0743801652892562,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',9,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.26446280991735560128e-02,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',10,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.09090909090909116141e-02,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',11,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.91735537190082672154e-02,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',12,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.07438016528925622816e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',13,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.23966942148760334019e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',14,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.3223140495867768962e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',15,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.40495867768595045221e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',16,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.57024793388429756424e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',17,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.65289256198347112025e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',18,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.81818181818181823228e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',19,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.9834710743801653443e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',20,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.14876033057851245633e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',21,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.31404958677685956836e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',22,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.47933884297520668038e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',23,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.72727272727272707086e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',24,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.97520661157024801646e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',25,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.22314049586776840694e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',26,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.47107438016528935254e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',27,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.80165289256198357659e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',28,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.04958677685950396707e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',29,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.46280991735537202469e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',30,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.79338842975206624874e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',31,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.20661157024793430636e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',32,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.61983471074380180887e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',33,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.11570247933884258983e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',34,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.69421487603305775948e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',35,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.71900826446281,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',36,0);
INSERT INTO "metrics" VALUES('roc_fpr',7.85123966942148809877e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',37,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.51239669421487654688e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',38,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.25619834710743827344e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',39,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.0,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',40,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.368421052631579,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',0,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.21052631578947345047e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',1,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.26315789473684292332e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',2,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',3,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',4,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',5,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',6,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',7,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',8,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',9,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',10,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',11,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',12,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',13,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',14,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',15,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',16,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',17,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',18,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',19,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',20,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',21,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',22,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',23,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',24,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',25,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',26,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',27,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.89473684210526327476e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',28,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.4736842105263163738e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',29,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.4736842105263163738e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',30,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.4736842105263163738e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',31,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.4736842105263163738e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',32,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.4736842105263163738e-01,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',33,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',34,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',35,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',36,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',37,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',38,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',39,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798536118350,'6edf34c2f9a1407bbb4ddb1f11479f35',40,0);
INSERT INTO "metrics" VALUES('test_tpr_at_fpr',5.78947368421052654952e-01,1798536118350,'b149d4d2ab434cea8244f75c9c81ccc3',0,0);
INSERT INTO "metrics" VALUES('test_pauc',4.57155284906481107487e-01,1798536118350,'b149d4d2ab434cea8244f75c9c81ccc3',0,0);
INSERT INTO "metrics" VALUES('test_auc',8.54284471509351939211e-01,1798536118350,'b149d4d2ab434cea8244f75c9c81ccc3',0,0);
INSERT INTO "metrics" VALUES('test_tpr',3.15789473684210508785e-01,1798536118350,'b149d4d2ab434cea8244f75c9c81ccc3',0,0);
INSERT INTO "metrics" VALUES('test_fpr',8.26446280991735560128e-03,1798536118350,'b149d4d2ab434cea8244f75c9c81ccc3',0,0);
INSERT INTO "metrics" VALUES('validation',4.26386913229018504889e-01,1798536118350,'b149d4d2ab434cea8244f75c9c81ccc3',0,0);
INSERT INTO "metrics" VALUES('threshold',0.563969612121582,1798536118350,'b149d4d2ab434cea8244f75c9c81ccc3',0,0);
INSERT INTO "metrics" VALUES('test_caught',6.0,1798536118350,'b149d4d2ab434cea8244f75c9c81ccc3',0,0);
INSERT INTO "metrics" VALUES('test_false_alarms',1.0,1798536118350,'b149d4d2ab434cea8244f75c9c81ccc3',0,0);
CREATE TABLE "model_definitions" (
	model_definition_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	secret_id VARCHAR(36), 
	provider VARCHAR(64) NOT NULL, 
	model_name VARCHAR(256) NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_definitions_pk PRIMARY KEY (model_definition_id), 
	CONSTRAINT fk_model_definitions_secret_id FOREIGN KEY(secret_id) REFERENCES secrets (secret_id) ON DELETE SET NULL, 
	CONSTRAINT uq_model_definitions_workspace_name UNIQUE (workspace, name)
);
CREATE TABLE "model_version_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	name VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_version_tag_pk PRIMARY KEY (workspace, "key", name, version), 
	CONSTRAINT fk_model_version_tags_model_versions FOREIGN KEY(workspace, name, version) REFERENCES model_versions (workspace, name, version) ON UPDATE CASCADE
);
CREATE TABLE "model_versions" (
	name VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	creation_time BIGINT, 
	last_updated_time BIGINT, 
	description VARCHAR(5000), 
	user_id VARCHAR(256), 
	current_stage VARCHAR(20), 
	source VARCHAR(500), 
	run_id VARCHAR(32), 
	status VARCHAR(20), 
	status_message VARCHAR(500), 
	run_link VARCHAR(500), 
	storage_location VARCHAR(500), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_version_pk PRIMARY KEY (workspace, name, version), 
	CONSTRAINT fk_model_versions_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON UPDATE CASCADE
);
INSERT INTO "model_versions" VALUES('fraud',1,1798536119055,1798536119055,NULL,NULL,'None','file:///@HOME@/mlflow-artifacts/models/m-10923094266043b8a97a4261892157d8/artifacts','6edf34c2f9a1407bbb4ddb1f11479f35','READY',NULL,NULL,'file:///@HOME@/mlflow-artifacts/models/m-10923094266043b8a97a4261892157d8/artifacts','default');
CREATE TABLE online_scoring_configs (
	online_scoring_config_id VARCHAR(36) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	sample_rate FLOAT NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	filter_string TEXT, 
	CONSTRAINT online_scoring_config_pk PRIMARY KEY (online_scoring_config_id), 
	CONSTRAINT fk_online_scoring_configs_scorer_id FOREIGN KEY(scorer_id) REFERENCES scorers (scorer_id) ON DELETE CASCADE, 
	CONSTRAINT fk_online_scoring_configs_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id)
);
CREATE TABLE "params" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000) NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT param_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid)
);
INSERT INTO "params" VALUES('format_version','1','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('name','Finished','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('dataset','e453ff34fbe4333f306159f4a2b7fae1a3f7445abc4a6a3947faae75e432e92b','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('label','fraud','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('positive','yes','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('ignore','["merchant"]','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('kinds','{}','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('split','{"test_fraction": 0.2, "calibration_fraction": 0.2, "folds": 2, "group": null, "time": null}','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('objective','{"metric": "tpr_at_fpr", "fpr": 0.05, "tpr": null}','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('methods','["roll-linear", "cslr"]','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('searcher','dfo-tr','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('trials','3','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('space','{"roll-linear": {"bandwidth_scale": {"low": 0.05, "high": 10.0, "log": true, "step": null}, "train_fpr": {"low": 0.0125, "high": 0.525, "log": true, "step": null}, "lr": {"low": 0.0001, "high": 0.3, "log": true, "step": null}, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "cslr": {"c_pos": {"choices": [1, 9]}, "c_neg": 1.0, "l2": {"low": 1e-07, "high": 1.0, "log": true, "step": null}}}','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('start','{}','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('threshold','{"confidence": 0.9, "require_guarantee": false}','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('early_stopping','false','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('seed','0','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('resources','{"cpus": 1, "gpus": 0.0}','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('register_as','fraud','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('priority','0','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('bandwidth_scale','0.7071067811865476','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "params" VALUES('train_fpr','0.08100925873009826','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "params" VALUES('lr','0.00547722557505166','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "params" VALUES('pull','15.0','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "params" VALUES('bandwidth_rule','silverman','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "params" VALUES('kernel','logistic','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "params" VALUES('cross_entropy','0.0','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "params" VALUES('c_pos','9','3a87fcc07eb946bcaaf7d06df79200ee');
INSERT INTO "params" VALUES('c_neg','1.0','3a87fcc07eb946bcaaf7d06df79200ee');
INSERT INTO "params" VALUES('l2','0.00031622776601683794','3a87fcc07eb946bcaaf7d06df79200ee');
INSERT INTO "params" VALUES('c_pos','1','9f982f22b842486cbd64cdeacc4b16b5');
INSERT INTO "params" VALUES('c_neg','1.0','9f982f22b842486cbd64cdeacc4b16b5');
INSERT INTO "params" VALUES('l2','2.5119386777825934e-07','9f982f22b842486cbd64cdeacc4b16b5');
INSERT INTO "params" VALUES('c_pos','1','3e5934684e9447f190f53017988e4326');
INSERT INTO "params" VALUES('c_neg','1.0','3e5934684e9447f190f53017988e4326');
INSERT INTO "params" VALUES('l2','0.00822445956638027','3e5934684e9447f190f53017988e4326');
INSERT INTO "params" VALUES('bandwidth_scale','0.07678679635377832','34e4604c0e894d99907513b042846182');
INSERT INTO "params" VALUES('train_fpr','0.017012035098524034','34e4604c0e894d99907513b042846182');
INSERT INTO "params" VALUES('lr','0.056230586712407896','34e4604c0e894d99907513b042846182');
INSERT INTO "params" VALUES('pull','15.0','34e4604c0e894d99907513b042846182');
INSERT INTO "params" VALUES('bandwidth_rule','silverman','34e4604c0e894d99907513b042846182');
INSERT INTO "params" VALUES('kernel','logistic','34e4604c0e894d99907513b042846182');
INSERT INTO "params" VALUES('cross_entropy','0.0','34e4604c0e894d99907513b042846182');
INSERT INTO "params" VALUES('bandwidth_scale','4.174430197367161','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "params" VALUES('train_fpr','0.022029629836334604','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "params" VALUES('lr','0.2472912131299723','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "params" VALUES('pull','15.0','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "params" VALUES('bandwidth_rule','silverman','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "params" VALUES('kernel','logistic','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "params" VALUES('cross_entropy','0.0','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "params" VALUES('bandwidth_scale','4.174430197367161','5935861cd025478fba84d1face89edda');
INSERT INTO "params" VALUES('train_fpr','0.022029629836334604','5935861cd025478fba84d1face89edda');
INSERT INTO "params" VALUES('lr','0.2472912131299723','5935861cd025478fba84d1face89edda');
INSERT INTO "params" VALUES('pull','15.0','5935861cd025478fba84d1face89edda');
INSERT INTO "params" VALUES('bandwidth_rule','silverman','5935861cd025478fba84d1face89edda');
INSERT INTO "params" VALUES('kernel','logistic','5935861cd025478fba84d1face89edda');
INSERT INTO "params" VALUES('cross_entropy','0.0','5935861cd025478fba84d1face89edda');
INSERT INTO "params" VALUES('c_pos','1','6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "params" VALUES('c_neg','1.0','6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "params" VALUES('l2','0.00822445956638027','6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "params" VALUES('best_method','cslr','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "params" VALUES('format_version','1','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('name','Unfinished','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('dataset','e453ff34fbe4333f306159f4a2b7fae1a3f7445abc4a6a3947faae75e432e92b','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('label','fraud','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('positive','yes','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('ignore','[]','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('kinds','{}','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('split','{"test_fraction": 0.2, "calibration_fraction": 0.2, "folds": 3, "group": null, "time": null}','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('objective','{"metric": "tpr_at_fpr", "fpr": 0.05, "tpr": null}','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('methods','["roll", "cslr"]','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('searcher','dfo-tr','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('trials','12','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('space','{"roll": {"bandwidth_scale": {"low": 0.05, "high": 10.0, "log": true, "step": null}, "train_fpr": {"low": 0.0125, "high": 0.525, "log": true, "step": null}, "lr": {"low": 0.0001, "high": 0.3, "log": true, "step": null}, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0}, "cslr": {"c_pos": {"low": 0.05, "high": 500.0, "log": true, "step": null}, "c_neg": 1.0, "l2": {"low": 1e-08, "high": 10.0, "log": true, "step": null}}}','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('start','{}','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('threshold','{"confidence": 0.95, "require_guarantee": false}','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('early_stopping','false','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('seed','0','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('resources','{"cpus": 1, "gpus": 0.0}','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "params" VALUES('priority','0','e753c46c4ee5484e86790705c1da6646');
CREATE TABLE "registered_model_aliases" (
	alias VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_alias_pk PRIMARY KEY (workspace, name, alias), 
	CONSTRAINT fk_registered_model_aliases_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE "registered_model_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	name VARCHAR(256) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_tag_pk PRIMARY KEY (workspace, "key", name), 
	CONSTRAINT fk_registered_model_tags_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON UPDATE CASCADE
);
CREATE TABLE "registered_models" (
	name VARCHAR(256) NOT NULL, 
	creation_time BIGINT, 
	last_updated_time BIGINT, 
	description VARCHAR(5000), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_pk PRIMARY KEY (workspace, name)
);
INSERT INTO "registered_models" VALUES('fraud',1798536119050,1798536119055,NULL,'default');
CREATE TABLE review_queue_items (
	queue_id VARCHAR(36) NOT NULL, 
	item_type VARCHAR(16) NOT NULL, 
	item_id VARCHAR(50) NOT NULL, 
	status VARCHAR(16) NOT NULL, 
	completed_by VARCHAR(250), 
	completed_time_ms BIGINT, 
	creation_time_ms BIGINT NOT NULL, 
	last_update_time_ms BIGINT NOT NULL, 
	CONSTRAINT review_queue_items_pk PRIMARY KEY (queue_id, item_id), 
	CONSTRAINT fk_review_queue_items_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queue_label_schemas (
	queue_id VARCHAR(36) NOT NULL, 
	schema_id VARCHAR(36) NOT NULL, 
	CONSTRAINT review_queue_label_schemas_pk PRIMARY KEY (queue_id, schema_id), 
	CONSTRAINT fk_review_queue_label_schemas_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queue_users (
	queue_id VARCHAR(36) NOT NULL, 
	user_id VARCHAR(250) NOT NULL, 
	CONSTRAINT review_queue_users_pk PRIMARY KEY (queue_id, user_id), 
	CONSTRAINT fk_review_queue_users_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queues (
	queue_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	queue_type VARCHAR(16) NOT NULL, 
	created_by VARCHAR(255), 
	creation_time_ms BIGINT NOT NULL, 
	last_update_time_ms BIGINT NOT NULL, 
	name_key VARCHAR(250) NOT NULL, 
	CONSTRAINT review_queues_pk PRIMARY KEY (queue_id), 
	CONSTRAINT fk_review_queues_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT uq_review_queues_experiment_name_key UNIQUE (experiment_id, name_key)
);
CREATE TABLE "runs" (
	run_uuid VARCHAR(32) NOT NULL, 
	name VARCHAR(250), 
	source_type VARCHAR(20), 
	source_name VARCHAR(500), 
	entry_point_name VARCHAR(50), 
	user_id VARCHAR(256), 
	status VARCHAR(9), 
	start_time BIGINT, 
	end_time BIGINT, 
	source_version VARCHAR(50), 
	lifecycle_stage VARCHAR(20), 
	artifact_uri VARCHAR(200), 
	experiment_id INTEGER, deleted_time BIGINT, 
	CONSTRAINT run_pk PRIMARY KEY (run_uuid), 
	CONSTRAINT runs_lifecycle_stage CHECK (lifecycle_stage IN ('active', 'deleted')), 
	CONSTRAINT source_type CHECK (source_type IN ('NOTEBOOK', 'JOB', 'LOCAL', 'UNKNOWN', 'PROJECT')), 
	FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CHECK (status IN ('SCHEDULED', 'FAILED', 'FINISHED', 'RUNNING', 'KILLED'))
);
INSERT INTO "runs" VALUES('b149d4d2ab434cea8244f75c9c81ccc3','Finished','UNKNOWN','','','unknown','FINISHED',1798536103130,1798536118350,'','active','file:///@HOME@/mlflow-artifacts/b149d4d2ab434cea8244f75c9c81ccc3/artifacts',1,NULL);
INSERT INTO "runs" VALUES('5935861cd025478fba84d1face89edda','roll-linear','UNKNOWN','','','unknown','FINISHED',1798536103130,1798536118350,'','active','file:///@HOME@/mlflow-artifacts/5935861cd025478fba84d1face89edda/artifacts',1,NULL);
INSERT INTO "runs" VALUES('6edf34c2f9a1407bbb4ddb1f11479f35','cslr','UNKNOWN','','','unknown','FINISHED',1798536103130,1798536118350,'','active','file:///@HOME@/mlflow-artifacts/6edf34c2f9a1407bbb4ddb1f11479f35/artifacts',1,NULL);
INSERT INTO "runs" VALUES('f4fa4e65329544b0b82e4d30899337df','roll-linear 0','UNKNOWN','','','unknown','FINISHED',1798536117667,1798536117667,'','active','file:///@HOME@/mlflow-artifacts/f4fa4e65329544b0b82e4d30899337df/artifacts',1,NULL);
INSERT INTO "runs" VALUES('3a87fcc07eb946bcaaf7d06df79200ee','cslr 0','UNKNOWN','','','unknown','FINISHED',1798536117680,1798536117680,'','active','file:///@HOME@/mlflow-artifacts/3a87fcc07eb946bcaaf7d06df79200ee/artifacts',1,NULL);
INSERT INTO "runs" VALUES('9f982f22b842486cbd64cdeacc4b16b5','cslr 1','UNKNOWN','','','unknown','FINISHED',1798536117851,1798536117851,'','active','file:///@HOME@/mlflow-artifacts/9f982f22b842486cbd64cdeacc4b16b5/artifacts',1,NULL);
INSERT INTO "runs" VALUES('3e5934684e9447f190f53017988e4326','cslr 2','UNKNOWN','','','unknown','FINISHED',1798536117888,1798536117888,'','active','file:///@HOME@/mlflow-artifacts/3e5934684e9447f190f53017988e4326/artifacts',1,NULL);
INSERT INTO "runs" VALUES('34e4604c0e894d99907513b042846182','roll-linear 1','UNKNOWN','','','unknown','FINISHED',1798536117915,1798536117915,'','active','file:///@HOME@/mlflow-artifacts/34e4604c0e894d99907513b042846182/artifacts',1,NULL);
INSERT INTO "runs" VALUES('5926e212d2ef4cb6863e723845a766d9','roll-linear 2','UNKNOWN','','','unknown','FINISHED',1798536118090,1798536118090,'','active','file:///@HOME@/mlflow-artifacts/5926e212d2ef4cb6863e723845a766d9/artifacts',1,NULL);
INSERT INTO "runs" VALUES('e753c46c4ee5484e86790705c1da6646','Unfinished','UNKNOWN','','','unknown','RUNNING',1798536120470,NULL,'','active','file:///@HOME@/mlflow-artifacts/e753c46c4ee5484e86790705c1da6646/artifacts',1,NULL);
INSERT INTO "runs" VALUES('4899fc64cce14b0cb434eaeb2a6f4241','roll','UNKNOWN','','','unknown','RUNNING',1798536120470,NULL,'','active','file:///@HOME@/mlflow-artifacts/4899fc64cce14b0cb434eaeb2a6f4241/artifacts',1,NULL);
INSERT INTO "runs" VALUES('eaa211f0b42344e080fa757adf7412df','cslr','UNKNOWN','','','unknown','RUNNING',1798536120470,NULL,'','active','file:///@HOME@/mlflow-artifacts/eaa211f0b42344e080fa757adf7412df/artifacts',1,NULL);
CREATE TABLE scheduler_leases (
	lease_key VARCHAR(255) NOT NULL, 
	acquired_at BIGINT NOT NULL, 
	ttl_seconds INTEGER NOT NULL, 
	CONSTRAINT scheduler_leases_pk PRIMARY KEY (lease_key)
);
CREATE TABLE scorer_versions (
	scorer_id VARCHAR(36) NOT NULL, 
	scorer_version INTEGER NOT NULL, 
	serialized_scorer TEXT NOT NULL, 
	creation_time BIGINT, 
	CONSTRAINT scorer_version_pk PRIMARY KEY (scorer_id, scorer_version), 
	CONSTRAINT fk_scorer_versions_scorer_id FOREIGN KEY(scorer_id) REFERENCES scorers (scorer_id) ON DELETE CASCADE
);
CREATE TABLE scorers (
	experiment_id INTEGER NOT NULL, 
	scorer_name VARCHAR(256) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	CONSTRAINT scorer_pk PRIMARY KEY (scorer_id), 
	CONSTRAINT fk_scorers_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE "secrets" (
	secret_id VARCHAR(36) NOT NULL, 
	secret_name VARCHAR(255) NOT NULL, 
	encrypted_value BLOB NOT NULL, 
	wrapped_dek BLOB NOT NULL, 
	kek_version INTEGER NOT NULL, 
	masked_value VARCHAR(500) NOT NULL, 
	provider VARCHAR(64), 
	auth_config TEXT, 
	description TEXT, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT secrets_pk PRIMARY KEY (secret_id), 
	CONSTRAINT uq_secrets_workspace_secret_name UNIQUE (workspace, secret_name)
);
CREATE TABLE skill_aliases (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	alias VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	CONSTRAINT skill_aliases_pk PRIMARY KEY (workspace, organization, name, alias), 
	CONSTRAINT skill_aliases_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	CONSTRAINT skill_tags_pk PRIMARY KEY (workspace, organization, name, "key"), 
	CONSTRAINT skill_tags_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_version_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	version INTEGER NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	CONSTRAINT skill_version_tags_pk PRIMARY KEY (workspace, organization, name, version, "key"), 
	CONSTRAINT skill_version_tags_version_fkey FOREIGN KEY(workspace, organization, name, version) REFERENCES skill_versions (workspace, organization, name, version) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_versions (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	version INTEGER NOT NULL, 
	source_type VARCHAR(20), 
	source VARCHAR(2048), 
	ref VARCHAR(2048), 
	subpath VARCHAR(2048), 
	digest VARCHAR(64), 
	status VARCHAR(20) DEFAULT 'active' NOT NULL, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT skill_versions_pk PRIMARY KEY (workspace, organization, name, version), 
	CONSTRAINT skill_versions_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skills (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	description TEXT, 
	icons JSON, 
	search_text TEXT, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT skills_pk PRIMARY KEY (workspace, organization, name)
);
CREATE TABLE span_metrics (
	trace_id VARCHAR(50) NOT NULL, 
	span_id VARCHAR(50) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT, 
	CONSTRAINT span_metrics_pk PRIMARY KEY (trace_id, span_id, "key"), 
	CONSTRAINT fk_span_metrics_span FOREIGN KEY(trace_id, span_id) REFERENCES spans (trace_id, span_id) ON DELETE CASCADE
);
CREATE TABLE "spans" (
	trace_id VARCHAR(50) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	span_id VARCHAR(50) NOT NULL, 
	parent_span_id VARCHAR(50), 
	name TEXT, 
	type VARCHAR(500), 
	status VARCHAR(50) NOT NULL, 
	start_time_unix_nano BIGINT NOT NULL, 
	end_time_unix_nano BIGINT, 
	duration_ns BIGINT GENERATED ALWAYS AS (end_time_unix_nano - start_time_unix_nano) STORED, 
	content TEXT NOT NULL, 
	input_cost FLOAT, 
	output_cost FLOAT, 
	total_cost FLOAT, 
	model_name VARCHAR(500), 
	model_provider VARCHAR(500), 
	CONSTRAINT spans_pk PRIMARY KEY (trace_id, span_id), 
	CONSTRAINT fk_spans_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_spans_trace_id FOREIGN KEY(trace_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE sql_assessment_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	CONSTRAINT sql_assessment_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_span_cost_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	model_name VARCHAR(500), 
	model_provider VARCHAR(500), 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	CONSTRAINT sql_span_cost_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_trace_metric_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	trace_status VARCHAR(50), 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	p50_value FLOAT, 
	p90_value FLOAT, 
	p99_value FLOAT, 
	CONSTRAINT sql_trace_metric_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_trace_rollup_rebuild_queue (
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	rollup_family VARCHAR(50) NOT NULL, 
	CONSTRAINT sql_trace_rollup_rebuild_queue_pk PRIMARY KEY (experiment_id, rollup_day, rollup_family)
);
CREATE TABLE "tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT tag_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid)
);
INSERT INTO "tags" VALUES('rolltune.job','484d16fd0b00aaef','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "tags" VALUES('rolltune.level','job','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "tags" VALUES('rolltune.key','job','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "tags" VALUES('mlflow.runName','Finished','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "tags" VALUES('rolltune.method','roll-linear','5935861cd025478fba84d1face89edda');
INSERT INTO "tags" VALUES('mlflow.parentRunId','b149d4d2ab434cea8244f75c9c81ccc3','5935861cd025478fba84d1face89edda');
INSERT INTO "tags" VALUES('mlflow.runColor','#4fb39a','5935861cd025478fba84d1face89edda');
INSERT INTO "tags" VALUES('rolltune.job','484d16fd0b00aaef','5935861cd025478fba84d1face89edda');
INSERT INTO "tags" VALUES('rolltune.level','method','5935861cd025478fba84d1face89edda');
INSERT INTO "tags" VALUES('rolltune.key','roll-linear','5935861cd025478fba84d1face89edda');
INSERT INTO "tags" VALUES('mlflow.runName','roll-linear','5935861cd025478fba84d1face89edda');
INSERT INTO "tags" VALUES('rolltune.method','cslr','6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "tags" VALUES('mlflow.parentRunId','b149d4d2ab434cea8244f75c9c81ccc3','6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "tags" VALUES('mlflow.runColor','#e08a2e','6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "tags" VALUES('rolltune.job','484d16fd0b00aaef','6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "tags" VALUES('rolltune.level','method','6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "tags" VALUES('rolltune.key','cslr','6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "tags" VALUES('mlflow.runName','cslr','6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "tags" VALUES('rolltune.method','roll-linear','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "tags" VALUES('mlflow.parentRunId','5935861cd025478fba84d1face89edda','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "tags" VALUES('rolltune.node','vm/5e15dec5','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "tags" VALUES('rolltune.device','cpu','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "tags" VALUES('rolltune.job','484d16fd0b00aaef','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "tags" VALUES('rolltune.level','configuration','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "tags" VALUES('rolltune.key','roll-linear 0','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "tags" VALUES('mlflow.runName','roll-linear 0','f4fa4e65329544b0b82e4d30899337df');
INSERT INTO "tags" VALUES('rolltune.method','cslr','3a87fcc07eb946bcaaf7d06df79200ee');
INSERT INTO "tags" VALUES('mlflow.parentRunId','6edf34c2f9a1407bbb4ddb1f11479f35','3a87fcc07eb946bcaaf7d06df79200ee');
INSERT INTO "tags" VALUES('rolltune.node','vm/5e15dec5','3a87fcc07eb946bcaaf7d06df79200ee');
INSERT INTO "tags" VALUES('rolltune.device','cpu','3a87fcc07eb946bcaaf7d06df79200ee');
INSERT INTO "tags" VALUES('rolltune.job','484d16fd0b00aaef','3a87fcc07eb946bcaaf7d06df79200ee');
INSERT INTO "tags" VALUES('rolltune.level','configuration','3a87fcc07eb946bcaaf7d06df79200ee');
INSERT INTO "tags" VALUES('rolltune.key','cslr 0','3a87fcc07eb946bcaaf7d06df79200ee');
INSERT INTO "tags" VALUES('mlflow.runName','cslr 0','3a87fcc07eb946bcaaf7d06df79200ee');
INSERT INTO "tags" VALUES('rolltune.method','cslr','9f982f22b842486cbd64cdeacc4b16b5');
INSERT INTO "tags" VALUES('mlflow.parentRunId','6edf34c2f9a1407bbb4ddb1f11479f35','9f982f22b842486cbd64cdeacc4b16b5');
INSERT INTO "tags" VALUES('rolltune.node','vm/5e15dec5','9f982f22b842486cbd64cdeacc4b16b5');
INSERT INTO "tags" VALUES('rolltune.device','cpu','9f982f22b842486cbd64cdeacc4b16b5');
INSERT INTO "tags" VALUES('rolltune.job','484d16fd0b00aaef','9f982f22b842486cbd64cdeacc4b16b5');
INSERT INTO "tags" VALUES('rolltune.level','configuration','9f982f22b842486cbd64cdeacc4b16b5');
INSERT INTO "tags" VALUES('rolltune.key','cslr 1','9f982f22b842486cbd64cdeacc4b16b5');
INSERT INTO "tags" VALUES('mlflow.runName','cslr 1','9f982f22b842486cbd64cdeacc4b16b5');
INSERT INTO "tags" VALUES('rolltune.method','cslr','3e5934684e9447f190f53017988e4326');
INSERT INTO "tags" VALUES('mlflow.parentRunId','6edf34c2f9a1407bbb4ddb1f11479f35','3e5934684e9447f190f53017988e4326');
INSERT INTO "tags" VALUES('rolltune.node','vm/5e15dec5','3e5934684e9447f190f53017988e4326');
INSERT INTO "tags" VALUES('rolltune.device','cpu','3e5934684e9447f190f53017988e4326');
INSERT INTO "tags" VALUES('rolltune.job','484d16fd0b00aaef','3e5934684e9447f190f53017988e4326');
INSERT INTO "tags" VALUES('rolltune.level','configuration','3e5934684e9447f190f53017988e4326');
INSERT INTO "tags" VALUES('rolltune.key','cslr 2','3e5934684e9447f190f53017988e4326');
INSERT INTO "tags" VALUES('mlflow.runName','cslr 2','3e5934684e9447f190f53017988e4326');
INSERT INTO "tags" VALUES('rolltune.method','roll-linear','34e4604c0e894d99907513b042846182');
INSERT INTO "tags" VALUES('mlflow.parentRunId','5935861cd025478fba84d1face89edda','34e4604c0e894d99907513b042846182');
INSERT INTO "tags" VALUES('rolltune.node','vm/5e15dec5','34e4604c0e894d99907513b042846182');
INSERT INTO "tags" VALUES('rolltune.device','cpu','34e4604c0e894d99907513b042846182');
INSERT INTO "tags" VALUES('rolltune.job','484d16fd0b00aaef','34e4604c0e894d99907513b042846182');
INSERT INTO "tags" VALUES('rolltune.level','configuration','34e4604c0e894d99907513b042846182');
INSERT INTO "tags" VALUES('rolltune.key','roll-linear 1','34e4604c0e894d99907513b042846182');
INSERT INTO "tags" VALUES('mlflow.runName','roll-linear 1','34e4604c0e894d99907513b042846182');
INSERT INTO "tags" VALUES('rolltune.method','roll-linear','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "tags" VALUES('mlflow.parentRunId','5935861cd025478fba84d1face89edda','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "tags" VALUES('rolltune.node','vm/5e15dec5','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "tags" VALUES('rolltune.device','cpu','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "tags" VALUES('rolltune.job','484d16fd0b00aaef','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "tags" VALUES('rolltune.level','configuration','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "tags" VALUES('rolltune.key','roll-linear 2','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "tags" VALUES('mlflow.runName','roll-linear 2','5926e212d2ef4cb6863e723845a766d9');
INSERT INTO "tags" VALUES('mlflow.note.content','No detectable difference between roll-linear and cslr: +0.053 in TPR at FPR 0.05 (95% interval -0.208 to +0.271).

It catches 6 of 19 positives, with 1 false alarm in 121.','5935861cd025478fba84d1face89edda');
INSERT INTO "tags" VALUES('mlflow.note.content','It catches 6 of 19 positives, with 1 false alarm in 121.','6edf34c2f9a1407bbb4ddb1f11479f35');
INSERT INTO "tags" VALUES('version.rolltune','0.1.0','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "tags" VALUES('version.torch','2.13.0+cpu','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "tags" VALUES('version.numpy','2.3.5','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "tags" VALUES('version.scipy','1.17.1','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "tags" VALUES('version.lightgbm','4.7.0','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "tags" VALUES('version.ray','2.61.0','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "tags" VALUES('version.optuna','5.1.0','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "tags" VALUES('version.nevergrad','1.0.12','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "tags" VALUES('version.python','3.11.7','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "tags" VALUES('mlflow.note.content','**No detectable difference between ROLL and cost-sensitive logistic regression on this data.**

Deploy cslr, the best on validation. On the test rows it catches 6 of 19 positives, with 1 false alarm in 121. Its threshold keeps FPR 0.05 with 90% confidence.

No detectable difference between roll-linear and cslr: +0.053 in TPR at FPR 0.05 (95% interval -0.208 to +0.271).

report.html, among the artifacts, has the rest, with 2 warning(s).','b149d4d2ab434cea8244f75c9c81ccc3');
INSERT INTO "tags" VALUES('rolltune.job','1cbda24c240c1617','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "tags" VALUES('rolltune.level','job','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "tags" VALUES('rolltune.key','job','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "tags" VALUES('mlflow.runName','Unfinished','e753c46c4ee5484e86790705c1da6646');
INSERT INTO "tags" VALUES('rolltune.method','roll','4899fc64cce14b0cb434eaeb2a6f4241');
INSERT INTO "tags" VALUES('mlflow.parentRunId','e753c46c4ee5484e86790705c1da6646','4899fc64cce14b0cb434eaeb2a6f4241');
INSERT INTO "tags" VALUES('mlflow.runColor','#0b5cad','4899fc64cce14b0cb434eaeb2a6f4241');
INSERT INTO "tags" VALUES('rolltune.job','1cbda24c240c1617','4899fc64cce14b0cb434eaeb2a6f4241');
INSERT INTO "tags" VALUES('rolltune.level','method','4899fc64cce14b0cb434eaeb2a6f4241');
INSERT INTO "tags" VALUES('rolltune.key','roll','4899fc64cce14b0cb434eaeb2a6f4241');
INSERT INTO "tags" VALUES('mlflow.runName','roll','4899fc64cce14b0cb434eaeb2a6f4241');
INSERT INTO "tags" VALUES('rolltune.method','cslr','eaa211f0b42344e080fa757adf7412df');
INSERT INTO "tags" VALUES('mlflow.parentRunId','e753c46c4ee5484e86790705c1da6646','eaa211f0b42344e080fa757adf7412df');
INSERT INTO "tags" VALUES('mlflow.runColor','#e08a2e','eaa211f0b42344e080fa757adf7412df');
INSERT INTO "tags" VALUES('rolltune.job','1cbda24c240c1617','eaa211f0b42344e080fa757adf7412df');
INSERT INTO "tags" VALUES('rolltune.level','method','eaa211f0b42344e080fa757adf7412df');
INSERT INTO "tags" VALUES('rolltune.key','cslr','eaa211f0b42344e080fa757adf7412df');
INSERT INTO "tags" VALUES('mlflow.runName','cslr','eaa211f0b42344e080fa757adf7412df');
CREATE TABLE "trace_info" (
	request_id VARCHAR(50) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	timestamp_ms BIGINT NOT NULL, 
	execution_time_ms BIGINT, 
	status VARCHAR(50) NOT NULL, 
	client_request_id VARCHAR(50), 
	request_preview VARCHAR(1000), 
	response_preview VARCHAR(1000), 
	db_payload_generation INTEGER DEFAULT '0' NOT NULL, trace_name VARCHAR(4096), session_id VARCHAR(250), input_tokens BIGINT, output_tokens BIGINT, total_tokens BIGINT, cache_read_input_tokens BIGINT, cache_creation_input_tokens BIGINT, cache_creation_input_tokens_above_1hr BIGINT, input_cost FLOAT, output_cost FLOAT, total_cost FLOAT, 
	CONSTRAINT trace_info_pk PRIMARY KEY (request_id), 
	CONSTRAINT fk_trace_info_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE trace_metrics (
	request_id VARCHAR(50) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT, 
	CONSTRAINT trace_metrics_pk PRIMARY KEY (request_id, "key"), 
	CONSTRAINT fk_trace_metrics_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE "trace_request_metadata" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	request_id VARCHAR(50) NOT NULL, 
	CONSTRAINT trace_request_metadata_pk PRIMARY KEY ("key", request_id), 
	CONSTRAINT fk_trace_request_metadata_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE "trace_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	request_id VARCHAR(50) NOT NULL, 
	CONSTRAINT trace_tag_pk PRIMARY KEY ("key", request_id), 
	CONSTRAINT fk_trace_tags_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE webhook_events (
	webhook_id VARCHAR(256) NOT NULL, 
	entity VARCHAR(50) NOT NULL, 
	action VARCHAR(50) NOT NULL, 
	CONSTRAINT webhook_event_pk PRIMARY KEY (webhook_id, entity, action), 
	FOREIGN KEY(webhook_id) REFERENCES webhooks (webhook_id) ON DELETE cascade
);
CREATE TABLE "webhooks" (
	webhook_id VARCHAR(256) NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	description VARCHAR(1000), 
	url VARCHAR(500) NOT NULL, 
	status VARCHAR(20) DEFAULT 'ACTIVE' NOT NULL, 
	secret VARCHAR(1000), 
	creation_timestamp BIGINT, 
	last_updated_timestamp BIGINT, 
	deleted_timestamp BIGINT, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT webhook_pk PRIMARY KEY (webhook_id)
);
CREATE TABLE workspaces (
	name VARCHAR(63) NOT NULL, 
	description TEXT, 
	default_artifact_root TEXT, trace_archival_location TEXT, trace_archival_retention VARCHAR(32), 
	CONSTRAINT workspaces_pk PRIMARY KEY (name)
);
INSERT INTO "workspaces" VALUES('default','Default workspace for legacy resources',NULL,NULL,NULL);
CREATE INDEX index_metrics_run_uuid ON metrics (run_uuid);
CREATE INDEX index_latest_metrics_run_uuid ON latest_metrics (run_uuid);
CREATE INDEX index_inputs_input_uuid ON inputs (input_uuid);
CREATE INDEX index_inputs_destination_type_destination_id_source_type ON inputs (destination_type, destination_id, source_type);
CREATE INDEX index_params_run_uuid ON params (run_uuid);
CREATE INDEX index_trace_tags_request_id ON trace_tags (request_id);
CREATE INDEX index_trace_request_metadata_request_id ON trace_request_metadata (request_id);
CREATE INDEX index_tags_run_uuid ON tags (run_uuid);
CREATE INDEX index_datasets_experiment_id_dataset_source_type ON datasets (experiment_id, dataset_source_type);
CREATE INDEX index_datasets_dataset_uuid ON datasets (dataset_uuid);
CREATE INDEX index_logged_model_metrics_model_id ON logged_model_metrics (model_id);
CREATE INDEX index_entity_associations_association_id ON entity_associations (association_id);
CREATE INDEX index_entity_associations_reverse_lookup ON entity_associations (destination_type, destination_id, source_type, source_id);
CREATE INDEX idx_webhook_events_entity ON webhook_events (entity);
CREATE INDEX idx_webhook_events_action ON webhook_events (action);
CREATE INDEX idx_webhook_events_entity_action ON webhook_events (entity, action);
CREATE UNIQUE INDEX index_scorers_experiment_id_scorer_name ON scorers (experiment_id, scorer_name);
CREATE INDEX index_scorer_versions_scorer_id ON scorer_versions (scorer_id);
CREATE INDEX index_evaluation_dataset_tags_dataset_id ON evaluation_dataset_tags (dataset_id);
CREATE INDEX index_evaluation_dataset_records_dataset_id ON evaluation_dataset_records (dataset_id);
CREATE INDEX index_endpoint_model_mappings_endpoint_id ON endpoint_model_mappings (endpoint_id);
CREATE INDEX index_endpoint_model_mappings_model_definition_id ON endpoint_model_mappings (model_definition_id);
CREATE INDEX index_endpoint_tags_endpoint_id ON endpoint_tags (endpoint_id);
CREATE INDEX index_trace_metrics_request_id ON trace_metrics (request_id);
CREATE UNIQUE INDEX unique_endpoint_model_linkage_mapping ON endpoint_model_mappings (endpoint_id, model_definition_id, linkage_type);
CREATE INDEX index_span_metrics_trace_id_span_id ON span_metrics (trace_id, span_id);
CREATE INDEX index_evaluation_datasets_created_time ON evaluation_datasets (created_time);
CREATE INDEX index_evaluation_datasets_name ON evaluation_datasets (name);
CREATE INDEX idx_webhooks_name ON webhooks (name);
CREATE INDEX idx_webhooks_status ON webhooks (status);
CREATE TRIGGER prevent_secrets_aad_mutation
BEFORE UPDATE ON secrets
FOR EACH ROW
WHEN OLD.secret_id != NEW.secret_id OR OLD.secret_name != NEW.secret_name
BEGIN
    SELECT RAISE(ABORT, 'secret_id and secret_name are immutable (used as AAD in encryption)');
END;
CREATE INDEX index_model_definitions_provider ON model_definitions (provider);
CREATE INDEX index_model_definitions_secret_id ON model_definitions (secret_id);
CREATE INDEX index_jobs_name_status_creation_time ON jobs (job_name, workspace, status, creation_time);
CREATE INDEX idx_experiments_workspace ON experiments (workspace);
CREATE INDEX idx_registered_models_workspace ON registered_models (workspace);
CREATE INDEX idx_experiments_workspace_creation_time ON experiments (workspace, creation_time);
CREATE INDEX idx_evaluation_datasets_workspace ON evaluation_datasets (workspace);
CREATE INDEX idx_webhooks_workspace ON webhooks (workspace);
CREATE INDEX idx_secrets_workspace ON secrets (workspace);
CREATE INDEX idx_endpoints_workspace ON endpoints (workspace);
CREATE INDEX idx_model_definitions_workspace ON model_definitions (workspace);
CREATE INDEX idx_budget_policies_workspace ON budget_policies (workspace);
CREATE INDEX index_issues_experiment_id ON issues (experiment_id);
CREATE INDEX index_issues_source_run_id ON issues (source_run_id);
CREATE INDEX index_issues_status ON issues (status);
CREATE INDEX index_metrics_run_uuid_key_step ON metrics (run_uuid, "key", step);
CREATE INDEX idx_guardrails_workspace ON guardrails (workspace);
CREATE INDEX idx_guardrails_scorer ON guardrails (scorer_id, scorer_version);
CREATE INDEX idx_guardrail_configs_endpoint_id ON guardrail_configs (endpoint_id);
CREATE INDEX idx_guardrail_configs_guardrail_id ON guardrail_configs (guardrail_id);
CREATE INDEX idx_model_version_tags_workspace_name_version ON model_version_tags (workspace, name, version);
CREATE INDEX idx_registered_model_tags_workspace_name ON registered_model_tags (workspace, name);
CREATE INDEX index_label_schemas_experiment_id ON label_schemas (experiment_id);
CREATE INDEX index_review_queues_experiment_id ON review_queues (experiment_id);
CREATE INDEX index_review_queue_users_user_id ON review_queue_users (user_id);
CREATE INDEX index_review_queue_items_queue_id_status ON review_queue_items (queue_id, status);
CREATE INDEX index_review_queue_items_item_id ON review_queue_items (item_id);
CREATE INDEX index_review_queue_label_schemas_schema_id ON review_queue_label_schemas (schema_id);
CREATE INDEX idx_mcp_server_versions_latest ON mcp_server_versions (workspace, name, status, version_major DESC, version_minor DESC, version_patch DESC);
CREATE INDEX ix_mcp_access_endpoints_server_name ON mcp_access_endpoints (workspace, server_name);
CREATE INDEX ix_mcp_access_endpoints_version ON mcp_access_endpoints (workspace, server_name, server_version);
CREATE INDEX ix_mcp_access_endpoints_alias ON mcp_access_endpoints (workspace, server_name, server_alias);
CREATE INDEX idx_budget_policies_target_value ON budget_policies (target_value);
CREATE INDEX index_trace_info_experiment_id_timestamp_ms ON trace_info (experiment_id, timestamp_ms);
CREATE INDEX index_trace_info_timestamp_ms_request_id ON trace_info (timestamp_ms, request_id);
CREATE INDEX index_assessments_assessment_type ON assessments (assessment_type);
CREATE INDEX index_assessments_run_id_created_timestamp ON assessments (run_id, created_timestamp);
CREATE INDEX index_assessments_last_updated_timestamp ON assessments (last_updated_timestamp);
CREATE INDEX index_assessments_trace_id_created_timestamp ON assessments (trace_id, created_timestamp);
CREATE INDEX index_spans_experiment_id_status_type ON spans (experiment_id, status, type);
CREATE INDEX index_spans_experiment_id_type_status ON spans (experiment_id, type, status);
CREATE INDEX index_spans_experiment_id_duration ON spans (experiment_id, duration_ns);
CREATE INDEX index_spans_experiment_id_start_time ON spans (experiment_id, start_time_unix_nano);
CREATE INDEX index_trace_info_experiment_id_session_id ON trace_info (experiment_id, session_id);
CREATE INDEX idx_trace_rollups_lookup ON sql_trace_metric_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set, trace_status);
CREATE INDEX idx_span_cost_rollups_lookup ON sql_span_cost_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set, model_name, model_provider);
CREATE INDEX idx_assessment_rollups_lookup ON sql_assessment_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set);
CREATE INDEX idx_spans_cost_trace_time_cover ON spans (trace_id, start_time_unix_nano);
CREATE INDEX idx_spans_cost_exp_time_cover ON spans (experiment_id, start_time_unix_nano);
CREATE INDEX idx_assessments_exp_trace_ts ON assessments (experiment_id, trace_timestamp_ms);
CREATE INDEX idx_assessments_exp_trace_ts_name ON assessments (experiment_id, trace_timestamp_ms, name);
CREATE INDEX idx_assessments_exp_name_valid ON assessments (experiment_id, name, valid);
CREATE INDEX index_job_locks_job_id ON job_locks (job_id);
CREATE INDEX index_jobs_status_lease_expires_at ON jobs (status, lease_expires_at);
CREATE INDEX ix_skill_versions_latest_lookup ON skill_versions (workspace, organization, name, status, version);
CREATE INDEX ix_skill_versions_digest ON skill_versions (workspace, organization, name, digest);
CREATE INDEX index_issues_experiment_last_seen ON issues (experiment_id, last_seen_timestamp);
CREATE INDEX index_issues_experiment_updated ON issues (experiment_id, last_updated_timestamp);
CREATE INDEX index_issue_categories_hash ON issue_categories (category_hash);
COMMIT;
