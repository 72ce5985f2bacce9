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
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.jobs','{"name": "All jobs on this data set", "createdAt": 1798688450617, "state": "{\"searchFilter\":\"tags.`rolltune.level` = ''job''\",\"selectedColumns\":[\"params.`objective`\",\"params.`best_method`\",\"params.`searcher`\",\"params.`trials`\",\"metrics.`roll_test`\",\"metrics.`cslr_test`\",\"metrics.`roll-linear_test`\",\"metrics.`test_tpr`\",\"metrics.`test_fpr`\",\"metrics.`test_auc`\"],\"isAccordionReordered\":true,\"compareRunSections\":[{\"uuid\":\"s0\",\"name\":\"ROLL and CSLR, by each job''s objective\",\"display\":true,\"isReordered\":true,\"columns\":2,\"cardHeight\":400},{\"uuid\":\"s1\",\"name\":\"Each job''s chosen model\",\"display\":true,\"isReordered\":true,\"columns\":3,\"cardHeight\":330},{\"uuid\":\"s2\",\"name\":\"Model metrics\",\"display\":false,\"isReordered\":true,\"columns\":3,\"cardHeight\":330}],\"compareRunCharts\":[{\"type\":\"BAR\",\"metricKey\":\"roll_test\",\"selectedMetricKeys\":[\"roll_test\",\"cslr_test\",\"roll-linear_test\"],\"uuid\":\"c0-0\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"SCATTER\",\"xaxis\":{\"key\":\"cslr_test\",\"type\":\"METRIC\"},\"yaxis\":{\"key\":\"roll_test\",\"type\":\"METRIC\"},\"uuid\":\"c0-1\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"BAR\",\"metricKey\":\"test_tpr\",\"selectedMetricKeys\":[\"test_tpr\"],\"uuid\":\"c1-0\",\"metricSectionId\":\"s1\",\"runsCountToCompare\":100000},{\"type\":\"BAR\",\"metricKey\":\"test_fpr\",\"selectedMetricKeys\":[\"test_fpr\"],\"uuid\":\"c1-1\",\"metricSectionId\":\"s1\",\"runsCountToCompare\":100000},{\"type\":\"BAR\",\"metricKey\":\"test_auc\",\"selectedMetricKeys\":[\"test_auc\"],\"uuid\":\"c1-2\",\"metricSectionId\":\"s1\",\"runsCountToCompare\":100000}],\"runsHiddenMode\":\"SHOW_ALL\"}"}',1);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.57e0e2e72e4aa53f','{"name": "Finished: the methods", "createdAt": 1798688450617, "state": "{\"searchFilter\":\"tags.`rolltune.job` = ''57e0e2e72e4aa53f'' and tags.`rolltune.level` = ''method''\",\"orderByKey\":\"metrics.`validation`\",\"orderByAsc\":false,\"selectedColumns\":[\"metrics.`test_tpr_at_fpr`\",\"metrics.`validation`\",\"metrics.`test_tpr`\",\"metrics.`test_fpr`\"],\"isAccordionReordered\":true,\"compareRunSections\":[{\"uuid\":\"s0\",\"name\":\"ROLL undecided: +0.01 (-0.06 to +0.06)\",\"display\":true,\"isReordered\":true,\"columns\":3,\"cardHeight\":330},{\"uuid\":\"s1\",\"name\":\"Deploy cslr: cslr catches 36 of 94\",\"display\":true,\"isReordered\":true,\"columns\":2,\"cardHeight\":260},{\"uuid\":\"s2\",\"name\":\"Model metrics\",\"display\":false,\"isReordered\":true,\"columns\":3,\"cardHeight\":330}],\"compareRunCharts\":[{\"type\":\"BAR\",\"metricKey\":\"test_tpr_at_fpr\",\"selectedMetricKeys\":[\"test_tpr_at_fpr\"],\"uuid\":\"c0-0\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"LINE\",\"metricKey\":\"roc_tpr\",\"selectedMetricKeys\":[\"roc_tpr\"],\"xAxisKey\":\"metric\",\"useGlobalXaxisKey\":false,\"scaleType\":\"linear\",\"lineSmoothness\":0,\"displayPoints\":false,\"selectedXAxisMetricKey\":\"roc_fpr\",\"range\":{\"xMin\":0,\"xMax\":0.25},\"uuid\":\"c0-1\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"LINE\",\"metricKey\":\"best_validation\",\"selectedMetricKeys\":[\"best_validation\"],\"xAxisKey\":\"step\",\"useGlobalXaxisKey\":false,\"scaleType\":\"linear\",\"lineSmoothness\":0,\"displayPoints\":false,\"uuid\":\"c0-2\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"BAR\",\"metricKey\":\"test_caught\",\"selectedMetricKeys\":[\"test_caught\"],\"uuid\":\"c1-0\",\"metricSectionId\":\"s1\",\"runsCountToCompare\":100000},{\"type\":\"BAR\",\"metricKey\":\"test_false_alarms\",\"selectedMetricKeys\":[\"test_false_alarms\"],\"uuid\":\"c1-1\",\"metricSectionId\":\"s1\",\"runsCountToCompare\":100000}],\"runsHiddenMode\":\"SHOW_ALL\"}"}',1);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.57e0e2e72e4aa53f-configurations','{"name": "Finished: every configuration", "createdAt": 1798688450617, "state": "{\"searchFilter\":\"tags.`rolltune.job` = ''57e0e2e72e4aa53f'' and tags.`rolltune.level` = ''configuration''\",\"orderByKey\":\"metrics.`validation`\",\"orderByAsc\":false,\"selectedColumns\":[\"metrics.`validation`\",\"metrics.`validation_auc`\",\"params.`bandwidth_scale`\",\"params.`train_fpr`\",\"params.`lr`\",\"params.`c_pos`\",\"params.`l2`\"],\"isAccordionReordered\":true,\"compareRunSections\":[{\"uuid\":\"s0\",\"name\":\"roll-linear\",\"display\":true,\"isReordered\":true,\"columns\":1,\"cardHeight\":330},{\"uuid\":\"s1\",\"name\":\"cslr\",\"display\":true,\"isReordered\":true,\"columns\":1,\"cardHeight\":330},{\"uuid\":\"s2\",\"name\":\"Model metrics\",\"display\":false,\"isReordered\":true,\"columns\":3,\"cardHeight\":330}],\"compareRunCharts\":[{\"type\":\"PARALLEL\",\"selectedParams\":[\"bandwidth_scale\",\"train_fpr\",\"lr\"],\"selectedMetrics\":[\"validation\"],\"showAllRuns\":true,\"uuid\":\"c0-0\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"PARALLEL\",\"selectedParams\":[\"c_pos\",\"l2\"],\"selectedMetrics\":[\"validation\"],\"showAllRuns\":true,\"uuid\":\"c1-0\",\"metricSectionId\":\"s1\",\"runsCountToCompare\":100000}],\"runsHiddenMode\":\"SHOW_ALL\"}"}',1);
INSERT INTO "experiment_tags" VALUES('mlflow.experimentKind','custom_model_development',2);
INSERT INTO "experiment_tags" VALUES('rolltune.sweep','47482839dac3fe28',2);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.47482839dac3fe28','{"name": "The verdict", "createdAt": 1798688464321, "state": "{\"searchFilter\":\"tags.`rolltune.attempt` = ''1''\",\"orderByKey\":\"attributes.start_time\",\"orderByAsc\":false,\"isAccordionReordered\":true,\"compareRunSections\":[{\"uuid\":\"s0\",\"name\":\"ROLL undecided: +0.00 (-0.15 to +0.13)\",\"display\":true,\"isReordered\":true,\"columns\":2,\"cardHeight\":360},{\"uuid\":\"s1\",\"name\":\"Means and ranks over the tables\",\"display\":true,\"isReordered\":true,\"columns\":2,\"cardHeight\":330},{\"uuid\":\"s2\",\"name\":\"Model metrics\",\"display\":false,\"isReordered\":true,\"columns\":3,\"cardHeight\":330}],\"compareRunCharts\":[{\"type\":\"LINE\",\"metricKey\":\"Tables. Row 0 is the mean\",\"selectedMetricKeys\":[\"Tables. Row 0 is the mean\"],\"xAxisKey\":\"metric\",\"useGlobalXaxisKey\":false,\"scaleType\":\"linear\",\"lineSmoothness\":0,\"displayPoints\":true,\"selectedXAxisMetricKey\":\"roll-linear less cslr at FPR 0.05\",\"range\":{\"xMin\":-0.16609190047808592,\"xMax\":0.14869890375472183,\"yMin\":1.6,\"yMax\":0.4},\"uuid\":\"c0-0\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"BAR\",\"metricKey\":\"tables at FPR 0.05\",\"selectedMetricKeys\":[\"tables at FPR 0.05\"],\"uuid\":\"c0-1\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"BAR\",\"metricKey\":\"mean tpr_at_fpr on test\",\"selectedMetricKeys\":[\"mean tpr_at_fpr on test\"],\"uuid\":\"c1-0\",\"metricSectionId\":\"s1\",\"runsCountToCompare\":100000},{\"type\":\"BAR\",\"metricKey\":\"mean rank in tpr_at_fpr\",\"selectedMetricKeys\":[\"mean rank in tpr_at_fpr\"],\"uuid\":\"c1-1\",\"metricSectionId\":\"s1\",\"runsCountToCompare\":100000}],\"runsHiddenMode\":\"SHOW_ALL\"}"}',2);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.jobs','{"name": "Every job", "createdAt": 1798688464321, "state": "{\"searchFilter\":\"tags.`rolltune.level` = ''sweep job''\",\"orderByKey\":\"attributes.start_time\",\"orderByAsc\":true,\"selectedColumns\":[\"params.`table`\",\"params.`fpr`\",\"params.`searcher`\",\"params.`seed`\",\"metrics.`roll-linear_test`\",\"metrics.`cslr_test`\",\"metrics.`roll-linear less cslr`\"],\"isAccordionReordered\":true,\"compareRunSections\":[{\"uuid\":\"s0\",\"name\":\"Each job, coloured by its table\",\"display\":true,\"isReordered\":true,\"columns\":3,\"cardHeight\":330},{\"uuid\":\"s1\",\"name\":\"Settings\",\"display\":true,\"isReordered\":true,\"columns\":1,\"cardHeight\":330},{\"uuid\":\"s2\",\"name\":\"Model metrics\",\"display\":false,\"isReordered\":true,\"columns\":3,\"cardHeight\":330}],\"compareRunCharts\":[{\"type\":\"SCATTER\",\"xaxis\":{\"key\":\"cslr_test\",\"type\":\"METRIC\"},\"yaxis\":{\"key\":\"roll-linear_test\",\"type\":\"METRIC\"},\"uuid\":\"c0-0\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"SCATTER\",\"xaxis\":{\"key\":\"target_fpr\",\"type\":\"METRIC\"},\"yaxis\":{\"key\":\"roll-linear less cslr\",\"type\":\"METRIC\"},\"uuid\":\"c0-1\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"SCATTER\",\"xaxis\":{\"key\":\"table_number\",\"type\":\"METRIC\"},\"yaxis\":{\"key\":\"roll-linear less cslr\",\"type\":\"METRIC\"},\"uuid\":\"c0-2\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"PARALLEL\",\"selectedParams\":[\"table\",\"fpr\",\"searcher\",\"seed\"],\"selectedMetrics\":[\"roll-linear less cslr\"],\"showAllRuns\":true,\"uuid\":\"c1-0\",\"metricSectionId\":\"s1\",\"runsCountToCompare\":100000}],\"runsHiddenMode\":\"SHOW_ALL\"}"}',2);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.ffc631b32c120375','{"name": "dense.csv, seed 0: the methods", "createdAt": 1798688464316, "state": "{\"searchFilter\":\"tags.`rolltune.job` = ''ffc631b32c120375'' and tags.`rolltune.level` = ''method''\",\"orderByKey\":\"metrics.`validation`\",\"orderByAsc\":false,\"selectedColumns\":[\"metrics.`test_tpr_at_fpr`\",\"metrics.`validation`\",\"metrics.`test_tpr`\",\"metrics.`test_fpr`\"],\"isAccordionReordered\":true,\"compareRunSections\":[{\"uuid\":\"s0\",\"name\":\"ROLL undecided: +0.00 (-0.20 to +0.14)\",\"display\":true,\"isReordered\":true,\"columns\":3,\"cardHeight\":330},{\"uuid\":\"s1\",\"name\":\"Deploy roll-linear: roll-linear catches 7 of 19\",\"display\":true,\"isReordered\":true,\"columns\":2,\"cardHeight\":260},{\"uuid\":\"s2\",\"name\":\"Model metrics\",\"display\":false,\"isReordered\":true,\"columns\":3,\"cardHeight\":330}],\"compareRunCharts\":[{\"type\":\"BAR\",\"metricKey\":\"test_tpr_at_fpr\",\"selectedMetricKeys\":[\"test_tpr_at_fpr\"],\"uuid\":\"c0-0\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"LINE\",\"metricKey\":\"roc_tpr\",\"selectedMetricKeys\":[\"roc_tpr\"],\"xAxisKey\":\"metric\",\"useGlobalXaxisKey\":false,\"scaleType\":\"linear\",\"lineSmoothness\":0,\"displayPoints\":false,\"selectedXAxisMetricKey\":\"roc_fpr\",\"range\":{\"xMin\":0,\"xMax\":0.25},\"uuid\":\"c0-1\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"LINE\",\"metricKey\":\"best_validation\",\"selectedMetricKeys\":[\"best_validation\"],\"xAxisKey\":\"step\",\"useGlobalXaxisKey\":false,\"scaleType\":\"linear\",\"lineSmoothness\":0,\"displayPoints\":false,\"uuid\":\"c0-2\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"BAR\",\"metricKey\":\"test_caught\",\"selectedMetricKeys\":[\"test_caught\"],\"uuid\":\"c1-0\",\"metricSectionId\":\"s1\",\"runsCountToCompare\":100000},{\"type\":\"BAR\",\"metricKey\":\"test_false_alarms\",\"selectedMetricKeys\":[\"test_false_alarms\"],\"uuid\":\"c1-1\",\"metricSectionId\":\"s1\",\"runsCountToCompare\":100000}],\"runsHiddenMode\":\"SHOW_ALL\"}"}',1);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.dcbd99cf21c0d9b6','{"name": "dense.csv, seed 1: the methods", "createdAt": 1798688464316, "state": "{\"searchFilter\":\"tags.`rolltune.job` = ''dcbd99cf21c0d9b6'' and tags.`rolltune.level` = ''method''\",\"orderByKey\":\"metrics.`validation`\",\"orderByAsc\":false,\"selectedColumns\":[\"metrics.`test_tpr_at_fpr`\",\"metrics.`validation`\",\"metrics.`test_tpr`\",\"metrics.`test_fpr`\"],\"isAccordionReordered\":true,\"compareRunSections\":[{\"uuid\":\"s0\",\"name\":\"ROLL undecided: +0.00 (-0.10 to +0.13)\",\"display\":true,\"isReordered\":true,\"columns\":3,\"cardHeight\":330},{\"uuid\":\"s1\",\"name\":\"Deploy roll-linear: roll-linear catches 6 of 19\",\"display\":true,\"isReordered\":true,\"columns\":2,\"cardHeight\":260},{\"uuid\":\"s2\",\"name\":\"Model metrics\",\"display\":false,\"isReordered\":true,\"columns\":3,\"cardHeight\":330}],\"compareRunCharts\":[{\"type\":\"BAR\",\"metricKey\":\"test_tpr_at_fpr\",\"selectedMetricKeys\":[\"test_tpr_at_fpr\"],\"uuid\":\"c0-0\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"LINE\",\"metricKey\":\"roc_tpr\",\"selectedMetricKeys\":[\"roc_tpr\"],\"xAxisKey\":\"metric\",\"useGlobalXaxisKey\":false,\"scaleType\":\"linear\",\"lineSmoothness\":0,\"displayPoints\":false,\"selectedXAxisMetricKey\":\"roc_fpr\",\"range\":{\"xMin\":0,\"xMax\":0.25},\"uuid\":\"c0-1\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"LINE\",\"metricKey\":\"best_validation\",\"selectedMetricKeys\":[\"best_validation\"],\"xAxisKey\":\"step\",\"useGlobalXaxisKey\":false,\"scaleType\":\"linear\",\"lineSmoothness\":0,\"displayPoints\":false,\"uuid\":\"c0-2\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"BAR\",\"metricKey\":\"test_caught\",\"selectedMetricKeys\":[\"test_caught\"],\"uuid\":\"c1-0\",\"metricSectionId\":\"s1\",\"runsCountToCompare\":100000},{\"type\":\"BAR\",\"metricKey\":\"test_false_alarms\",\"selectedMetricKeys\":[\"test_false_alarms\"],\"uuid\":\"c1-1\",\"metricSectionId\":\"s1\",\"runsCountToCompare\":100000}],\"runsHiddenMode\":\"SHOW_ALL\"}"}',1);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.90f72f499bfea256','{"name": "Unfinished: the methods", "createdAt": 1798688468637, "state": "{\"searchFilter\":\"tags.`rolltune.job` = ''90f72f499bfea256'' and tags.`rolltune.level` = ''method''\",\"orderByKey\":\"metrics.`validation`\",\"orderByAsc\":false,\"selectedColumns\":[\"metrics.`test_tpr_at_fpr`\",\"metrics.`validation`\",\"metrics.`test_tpr`\",\"metrics.`test_fpr`\"],\"isAccordionReordered\":true,\"compareRunSections\":[{\"uuid\":\"s0\",\"name\":\"No verdict. State: running\",\"display\":true,\"isReordered\":true,\"columns\":2,\"cardHeight\":330},{\"uuid\":\"s1\",\"name\":\"Model metrics\",\"display\":false,\"isReordered\":true,\"columns\":3,\"cardHeight\":330}],\"compareRunCharts\":[{\"type\":\"LINE\",\"metricKey\":\"best_validation\",\"selectedMetricKeys\":[\"best_validation\"],\"xAxisKey\":\"step\",\"useGlobalXaxisKey\":false,\"scaleType\":\"linear\",\"lineSmoothness\":0,\"displayPoints\":false,\"uuid\":\"c0-0\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000}],\"runsHiddenMode\":\"SHOW_ALL\"}"}',1);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.90f72f499bfea256-configurations','{"name": "Unfinished: every configuration", "createdAt": 1798688468637, "state": "{\"searchFilter\":\"tags.`rolltune.job` = ''90f72f499bfea256'' and tags.`rolltune.level` = ''configuration''\",\"orderByKey\":\"metrics.`validation`\",\"orderByAsc\":false,\"selectedColumns\":[\"metrics.`validation`\",\"metrics.`validation_auc`\",\"params.`bandwidth_scale`\",\"params.`train_fpr`\",\"params.`lr`\",\"params.`c_pos`\",\"params.`l2`\"],\"isAccordionReordered\":true,\"compareRunSections\":[{\"uuid\":\"s0\",\"name\":\"roll\",\"display\":true,\"isReordered\":true,\"columns\":1,\"cardHeight\":330},{\"uuid\":\"s1\",\"name\":\"cslr\",\"display\":true,\"isReordered\":true,\"columns\":1,\"cardHeight\":330},{\"uuid\":\"s2\",\"name\":\"Model metrics\",\"display\":false,\"isReordered\":true,\"columns\":3,\"cardHeight\":330}],\"compareRunCharts\":[{\"type\":\"PARALLEL\",\"selectedParams\":[\"bandwidth_scale\",\"train_fpr\",\"lr\"],\"selectedMetrics\":[\"validation\"],\"showAllRuns\":true,\"uuid\":\"c0-0\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000},{\"type\":\"PARALLEL\",\"selectedParams\":[\"c_pos\",\"l2\"],\"selectedMetrics\":[\"validation\"],\"showAllRuns\":true,\"uuid\":\"c1-0\",\"metricSectionId\":\"s1\",\"runsCountToCompare\":100000}],\"runsHiddenMode\":\"SHOW_ALL\"}"}',1);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.e266b29bac8b0630','{"name": "e266b2, TPR at FPR 0.01: the methods", "createdAt": 1798688472155, "state": "{\"searchFilter\":\"tags.`rolltune.job` = ''e266b29bac8b0630'' and tags.`rolltune.level` = ''method''\",\"orderByKey\":\"metrics.`validation`\",\"orderByAsc\":false,\"selectedColumns\":[\"metrics.`test_tpr_at_fpr`\",\"metrics.`validation`\",\"metrics.`test_tpr`\",\"metrics.`test_fpr`\"],\"isAccordionReordered\":true,\"compareRunSections\":[{\"uuid\":\"s0\",\"name\":\"No verdict. State: running\",\"display\":true,\"isReordered\":true,\"columns\":2,\"cardHeight\":330},{\"uuid\":\"s1\",\"name\":\"Model metrics\",\"display\":false,\"isReordered\":true,\"columns\":3,\"cardHeight\":330}],\"compareRunCharts\":[{\"type\":\"LINE\",\"metricKey\":\"best_validation\",\"selectedMetricKeys\":[\"best_validation\"],\"xAxisKey\":\"step\",\"useGlobalXaxisKey\":false,\"scaleType\":\"linear\",\"lineSmoothness\":0,\"displayPoints\":false,\"uuid\":\"c0-0\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000}],\"runsHiddenMode\":\"SHOW_ALL\"}"}',1);
INSERT INTO "experiment_tags" VALUES('mlflow.sharedViewState.e266b29bac8b0630-configurations','{"name": "e266b2, TPR at FPR 0.01: every configuration", "createdAt": 1798688472155, "state": "{\"searchFilter\":\"tags.`rolltune.job` = ''e266b29bac8b0630'' and tags.`rolltune.level` = ''configuration''\",\"orderByKey\":\"metrics.`validation`\",\"orderByAsc\":false,\"selectedColumns\":[\"metrics.`validation`\",\"metrics.`validation_auc`\",\"params.`bandwidth_scale`\",\"params.`train_fpr`\",\"params.`lr`\"],\"isAccordionReordered\":true,\"compareRunSections\":[{\"uuid\":\"s0\",\"name\":\"roll-linear\",\"display\":true,\"isReordered\":true,\"columns\":1,\"cardHeight\":330},{\"uuid\":\"s1\",\"name\":\"Model metrics\",\"display\":false,\"isReordered\":true,\"columns\":3,\"cardHeight\":330}],\"compareRunCharts\":[{\"type\":\"PARALLEL\",\"selectedParams\":[\"bandwidth_scale\",\"train_fpr\",\"lr\"],\"selectedMetrics\":[\"validation\"],\"showAllRuns\":true,\"uuid\":\"c0-0\",\"metricSectionId\":\"s0\",\"runsCountToCompare\":100000}],\"runsHiddenMode\":\"SHOW_ALL\"}"}',1);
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
INSERT INTO "experiments" VALUES(0,'Default','file:///@HOME@/mlflow-artifacts/0','active',1798688457064,1798688457064,'default');
INSERT INTO "experiments" VALUES(1,'dense.csv (f7df4e77)','file:///@HOME@/mlflow-artifacts','active',1798688457284,1798688457284,'default');
INSERT INTO "experiments" VALUES(2,'Sweep 47482839: Swept','file:///@HOME@/mlflow-artifacts','active',1798688464769,1798688464769,'default');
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
INSERT INTO "inputs" VALUES('d0715e8a86e34e6790668adceea3630f','RUN_OUTPUT','2ffe53f4289b479fb0c58d5b99752891','MODEL_OUTPUT','m-cf51e4a468ed49d6916fed9079d4cce9',0);
INSERT INTO "inputs" VALUES('96a499283fea4afdb662004702cfd2ac','RUN_OUTPUT','a551b9a556d746dd8015c5a75059eb9d','MODEL_OUTPUT','m-979e59d65ec2467b8e0f8caa5ee09d36',0);
INSERT INTO "inputs" VALUES('009fa71a6b7b420580be8c92498ebefa','RUN_OUTPUT','b9f71bca6c484664bb75b737d39e3e2a','MODEL_OUTPUT','m-d5ee6595c7764135905ab22a46701b7d',0);
INSERT INTO "inputs" VALUES('c8813f6e7b9e458f8c2044c781bd204d','RUN_OUTPUT','81742c3808f0444aaf835aba2c792e6c','MODEL_OUTPUT','m-6c9071005cd64cdda9df3d12c9dee5d5',0);
INSERT INTO "inputs" VALUES('20580be69aad4266a1bee907b9fbe0d8','RUN_OUTPUT','d768b567b4554241ab61a1809e896e5d','MODEL_OUTPUT','m-fc191d7c814747b1820d807db595e115',0);
INSERT INTO "inputs" VALUES('c5be6e2c11a44088bde8fafed17339b2','RUN_OUTPUT','b3af8d3db80b440eaf870144f61d1715','MODEL_OUTPUT','m-66698cade30946faa7aad27217a14748',0);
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
INSERT INTO "latest_metrics" VALUES('validation',3.72340425531914931411e-01,1798688461523,0,0,'48a6027c81a34c269b7df35fdbf21e25');
INSERT INTO "latest_metrics" VALUES('validation_auc',8.00388927018988782791e-01,1798688461523,0,0,'48a6027c81a34c269b7df35fdbf21e25');
INSERT INTO "latest_metrics" VALUES('nearby',4.68485472431937832737e-01,1798688461523,0,0,'48a6027c81a34c269b7df35fdbf21e25');
INSERT INTO "latest_metrics" VALUES('validation',3.723404255319148759e-01,1798688461603,0,0,'9812af460f5a4f1fb612cee883db0631');
INSERT INTO "latest_metrics" VALUES('validation_auc',0.76018073667353,1798688461603,0,0,'9812af460f5a4f1fb612cee883db0631');
INSERT INTO "latest_metrics" VALUES('nearby',4.62994738046213605286e-01,1798688461603,0,0,'9812af460f5a4f1fb612cee883db0631');
INSERT INTO "latest_metrics" VALUES('validation',4.04255319148936198558e-01,1798688461622,0,0,'598d800bc9b34267971614a1edb54b27');
INSERT INTO "latest_metrics" VALUES('validation_auc',7.71734156943491234059e-01,1798688461622,0,0,'598d800bc9b34267971614a1edb54b27');
INSERT INTO "latest_metrics" VALUES('nearby',4.69286204529855810463e-01,1798688461622,0,0,'598d800bc9b34267971614a1edb54b27');
INSERT INTO "latest_metrics" VALUES('validation',3.51063829787234049639e-01,1798688461729,0,0,'cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "latest_metrics" VALUES('validation_auc',7.67616106154198174493e-01,1798688461729,0,0,'cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "latest_metrics" VALUES('nearby',4.25760695493022089941e-01,1798688461729,0,0,'cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "latest_metrics" VALUES('validation',4.04255319148936198558e-01,1798688461749,0,0,'1a5412bdd9134942abe2b579612a6968');
INSERT INTO "latest_metrics" VALUES('validation_auc',7.79741477922672121536e-01,1798688461749,0,0,'1a5412bdd9134942abe2b579612a6968');
INSERT INTO "latest_metrics" VALUES('nearby',4.76149622512010928243e-01,1798688461749,0,0,'1a5412bdd9134942abe2b579612a6968');
INSERT INTO "latest_metrics" VALUES('validation',3.93617021276595702161e-01,1798688461900,0,0,'57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "latest_metrics" VALUES('validation_auc',7.91008922443376727429e-01,1798688461900,0,0,'57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "latest_metrics" VALUES('nearby',4.90791580873941812868e-01,1798688461900,0,0,'57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "latest_metrics" VALUES('best_validation',3.93617021276595702161e-01,1798688450617,3,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('best_validation',4.04255319148936198558e-01,1798688450617,3,0,'a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "latest_metrics" VALUES('test_tpr_at_fpr',4.4680851063829785108e-01,1798688463514,0,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('test_pauc',3.43585422372024440473e-01,1798688463514,0,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('test_auc',8.06842918334386594025e-01,1798688463514,0,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('test_tpr',3.51063829787234049639e-01,1798688463514,0,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('test_fpr',2.14521452145214515383e-02,1798688463514,0,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('validation',3.93617021276595702161e-01,1798688463514,0,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('threshold',8.38500857353210449218e-01,1798688463514,0,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('test_caught',33.0,1798688463514,0,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('test_false_alarms',13.0,1798688463514,0,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('vs_cslr_difference',1.06382978723403853749e-02,1798688463514,0,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('vs_cslr_low',-5.86703445424752723091e-02,1798688463514,0,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('vs_cslr_high',5.94806184116557848384e-02,1798688463514,0,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('roc_fpr',1.0,1798688463514,48,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('roc_tpr',1.0,1798688463514,48,0,'2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "latest_metrics" VALUES('test_tpr_at_fpr',4.36170212765957465705e-01,1798688463514,0,0,'a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "latest_metrics" VALUES('test_pauc',3.50853170423425342328e-01,1798688463514,0,0,'a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "latest_metrics" VALUES('test_auc',7.92447861807457298866e-01,1798688463514,0,0,'a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "latest_metrics" VALUES('test_tpr',3.82978723404255316786e-01,1798688463514,0,0,'a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "latest_metrics" VALUES('test_fpr',2.47524752475247536431e-02,1798688463514,0,0,'a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "latest_metrics" VALUES('validation',4.04255319148936198558e-01,1798688463514,0,0,'a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "latest_metrics" VALUES('threshold',-3.51638644933700561523e-01,1798688463514,0,0,'a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "latest_metrics" VALUES('test_caught',36.0,1798688463514,0,0,'a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "latest_metrics" VALUES('test_false_alarms',15.0,1798688463514,0,0,'a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "latest_metrics" VALUES('roc_fpr',1.0,1798688463514,48,0,'a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "latest_metrics" VALUES('roc_tpr',1.0,1798688463514,48,0,'a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "latest_metrics" VALUES('test_tpr_at_fpr',4.36170212765957465705e-01,1798688463514,0,0,'6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "latest_metrics" VALUES('test_pauc',3.50853170423425342328e-01,1798688463514,0,0,'6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "latest_metrics" VALUES('test_auc',7.92447861807457298866e-01,1798688463514,0,0,'6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "latest_metrics" VALUES('test_tpr',3.82978723404255316786e-01,1798688463514,0,0,'6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "latest_metrics" VALUES('test_fpr',2.47524752475247536431e-02,1798688463514,0,0,'6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "latest_metrics" VALUES('validation',4.04255319148936198558e-01,1798688463514,0,0,'6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "latest_metrics" VALUES('threshold',-3.51638644933700561523e-01,1798688463514,0,0,'6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "latest_metrics" VALUES('test_caught',36.0,1798688463514,0,0,'6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "latest_metrics" VALUES('test_false_alarms',15.0,1798688463514,0,0,'6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "latest_metrics" VALUES('roll-linear_test',4.4680851063829785108e-01,1798688463514,0,0,'6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "latest_metrics" VALUES('cslr_test',4.36170212765957465705e-01,1798688463514,0,0,'6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "latest_metrics" VALUES('outer_fold_tpr',2.9032258064516131002e-01,1798688463514,3,0,'6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "latest_metrics" VALUES('outer_fold_fpr',1.48514851485148507981e-02,1798688463514,3,0,'6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "latest_metrics" VALUES('best_validation',4.53333333333333310388e-01,1798688464316,1,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('best_validation',0.44,1798688464316,1,0,'81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "latest_metrics" VALUES('test_tpr_at_fpr',3.15789473684210508785e-01,1798688466255,0,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('test_pauc',3.07090039147455473589e-01,1798688466255,0,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('test_auc',0.779469334493258,1798688466255,0,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('test_tpr',3.15789473684210508785e-01,1798688466255,0,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('test_fpr',4.13223140495867780064e-02,1798688466255,0,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('validation',4.53333333333333310388e-01,1798688466255,0,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('threshold',5.53669571876525878906e-01,1798688466255,0,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('test_caught',6.0,1798688466255,0,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('test_false_alarms',5.0,1798688466255,0,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('vs_cslr_difference',0.0,1798688466255,0,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('vs_cslr_low',-1.01738648581437676754e-01,1798688466255,0,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('vs_cslr_high',1.29514639700106681807e-01,1798688466255,0,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('roc_fpr',1.0,1798688466255,40,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('roc_tpr',1.0,1798688466255,40,0,'b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "latest_metrics" VALUES('test_tpr_at_fpr',3.15789473684210508785e-01,1798688466255,0,0,'81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "latest_metrics" VALUES('test_pauc',3.15789473684210508785e-01,1798688466255,0,0,'81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "latest_metrics" VALUES('test_auc',7.45106568073075292701e-01,1798688466255,0,0,'81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "latest_metrics" VALUES('test_tpr',3.15789473684210508785e-01,1798688466255,0,0,'81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "latest_metrics" VALUES('test_fpr',3.30578512396694224051e-02,1798688466255,0,0,'81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "latest_metrics" VALUES('validation',0.44,1798688466255,0,0,'81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "latest_metrics" VALUES('threshold',1.85279226303100585937e+00,1798688466255,0,0,'81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "latest_metrics" VALUES('test_caught',6.0,1798688466255,0,0,'81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "latest_metrics" VALUES('test_false_alarms',4.0,1798688466255,0,0,'81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "latest_metrics" VALUES('roc_fpr',1.0,1798688466255,40,0,'81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "latest_metrics" VALUES('roc_tpr',1.0,1798688466255,40,0,'81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "latest_metrics" VALUES('test_tpr_at_fpr',3.15789473684210508785e-01,1798688466255,0,0,'85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "latest_metrics" VALUES('test_pauc',3.07090039147455473589e-01,1798688466255,0,0,'85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "latest_metrics" VALUES('test_auc',0.779469334493258,1798688466255,0,0,'85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "latest_metrics" VALUES('test_tpr',3.15789473684210508785e-01,1798688466255,0,0,'85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "latest_metrics" VALUES('test_fpr',4.13223140495867780064e-02,1798688466255,0,0,'85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "latest_metrics" VALUES('validation',4.53333333333333310388e-01,1798688466255,0,0,'85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "latest_metrics" VALUES('threshold',5.53669571876525878906e-01,1798688466255,0,0,'85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "latest_metrics" VALUES('test_caught',6.0,1798688466255,0,0,'85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "latest_metrics" VALUES('test_false_alarms',5.0,1798688466255,0,0,'85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "latest_metrics" VALUES('roll-linear_test',3.15789473684210508785e-01,1798688466255,0,0,'85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "latest_metrics" VALUES('cslr_test',3.15789473684210508785e-01,1798688466255,0,0,'85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "latest_metrics" VALUES('best_validation',4.39999999999999946709e-01,1798688464316,1,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('best_validation',4.00000000000000077715e-01,1798688464316,1,0,'b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "latest_metrics" VALUES('test_tpr_at_fpr',4.73684210526315763178e-01,1798688466701,0,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('test_pauc',3.77990430622009543348e-01,1798688466701,0,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('test_auc',8.27751196172248793203e-01,1798688466701,0,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('test_tpr',3.68421052631578926916e-01,1798688466701,0,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('test_fpr',1.65289256198347112025e-02,1798688466701,0,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('validation',4.39999999999999946709e-01,1798688466701,0,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('threshold',1.28895163536071777343e+00,1798688466701,0,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('test_caught',7.0,1798688466701,0,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('test_false_alarms',2.0,1798688466701,0,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('vs_cslr_difference',0.0,1798688466701,0,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('vs_cslr_low',-0.201827806535388,1798688466701,0,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('vs_cslr_high',1.39265821969990793993e-01,1798688466701,0,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('roc_fpr',1.0,1798688466701,40,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('roc_tpr',1.0,1798688466701,40,0,'d768b567b4554241ab61a1809e896e5d');
INSERT INTO "latest_metrics" VALUES('test_tpr_at_fpr',4.73684210526315763178e-01,1798688466701,0,0,'b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "latest_metrics" VALUES('test_pauc',4.21487603305785163421e-01,1798688466701,0,0,'b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "latest_metrics" VALUES('test_auc',8.55154414963027353913e-01,1798688466701,0,0,'b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "latest_metrics" VALUES('test_tpr',4.21052631578947345047e-01,1798688466701,0,0,'b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "latest_metrics" VALUES('test_fpr',1.65289256198347112025e-02,1798688466701,0,0,'b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "latest_metrics" VALUES('validation',4.00000000000000077715e-01,1798688466701,0,0,'b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "latest_metrics" VALUES('threshold',2.11563396453857421875e+00,1798688466701,0,0,'b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "latest_metrics" VALUES('test_caught',8.0,1798688466701,0,0,'b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "latest_metrics" VALUES('test_false_alarms',2.0,1798688466701,0,0,'b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "latest_metrics" VALUES('roc_fpr',1.0,1798688466701,40,0,'b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "latest_metrics" VALUES('roc_tpr',1.0,1798688466701,40,0,'b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "latest_metrics" VALUES('test_tpr_at_fpr',4.73684210526315763178e-01,1798688466701,0,0,'8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "latest_metrics" VALUES('test_pauc',3.77990430622009543348e-01,1798688466701,0,0,'8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "latest_metrics" VALUES('test_auc',8.27751196172248793203e-01,1798688466701,0,0,'8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "latest_metrics" VALUES('test_tpr',3.68421052631578926916e-01,1798688466701,0,0,'8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "latest_metrics" VALUES('test_fpr',1.65289256198347112025e-02,1798688466701,0,0,'8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "latest_metrics" VALUES('validation',4.39999999999999946709e-01,1798688466701,0,0,'8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "latest_metrics" VALUES('threshold',1.28895163536071777343e+00,1798688466701,0,0,'8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "latest_metrics" VALUES('test_caught',7.0,1798688466701,0,0,'8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "latest_metrics" VALUES('test_false_alarms',2.0,1798688466701,0,0,'8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "latest_metrics" VALUES('roll-linear_test',4.73684210526315763178e-01,1798688466701,0,0,'8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "latest_metrics" VALUES('cslr_test',4.73684210526315763178e-01,1798688466701,0,0,'8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "latest_metrics" VALUES('target FPR',0.05,1798688464327,0,0,'df88ae6a68c14d1dafe696d9ff711963');
INSERT INTO "latest_metrics" VALUES('mean tpr_at_fpr on test',3.94736842105263163738e-01,1798688464327,0,0,'df88ae6a68c14d1dafe696d9ff711963');
INSERT INTO "latest_metrics" VALUES('mean rank in tpr_at_fpr',1.5,1798688464327,0,0,'df88ae6a68c14d1dafe696d9ff711963');
INSERT INTO "latest_metrics" VALUES('roll-linear less cslr at FPR 0.05',0.0,1798688464326,4,0,'1e9ff0626ce24ee0b0f1d3f531a73be7');
INSERT INTO "latest_metrics" VALUES('Tables. Row 0 is the mean',2.0,1798688464326,4,0,'1e9ff0626ce24ee0b0f1d3f531a73be7');
INSERT INTO "latest_metrics" VALUES('target FPR',0.05,1798688464326,0,0,'1e9ff0626ce24ee0b0f1d3f531a73be7');
INSERT INTO "latest_metrics" VALUES('mean tpr_at_fpr on test',3.94736842105263163738e-01,1798688464326,0,0,'1e9ff0626ce24ee0b0f1d3f531a73be7');
INSERT INTO "latest_metrics" VALUES('mean rank in tpr_at_fpr',1.5,1798688464326,0,0,'1e9ff0626ce24ee0b0f1d3f531a73be7');
INSERT INTO "latest_metrics" VALUES('tables at FPR 0.05',0.0,1798688464325,0,0,'1eec277c253c4c209711853cb443dfc3');
INSERT INTO "latest_metrics" VALUES('tables at FPR 0.05',1.0,1798688464324,0,0,'d2622261a23c42d1a32184efa6f2205a');
INSERT INTO "latest_metrics" VALUES('tables at FPR 0.05',0.0,1798688464323,0,0,'05d600db6e274ba89d8e2c5776ca9e71');
INSERT INTO "latest_metrics" VALUES('roll-linear less cslr at FPR 0.05',0.0,1798688464322,2,0,'670406eb88a842a993c9536b502f595d');
INSERT INTO "latest_metrics" VALUES('Tables. Row 0 is the mean',1.0,1798688464322,2,0,'670406eb88a842a993c9536b502f595d');
INSERT INTO "latest_metrics" VALUES('target_fpr',0.05,1798688464322,0,0,'e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "latest_metrics" VALUES('table_number',1.0,1798688464322,0,0,'e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "latest_metrics" VALUES('roll-linear_test',4.73684210526315763178e-01,1798688464322,0,0,'e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "latest_metrics" VALUES('roll-linear_validation',4.39999999999999946709e-01,1798688464322,0,0,'e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "latest_metrics" VALUES('cslr_test',4.73684210526315763178e-01,1798688464322,0,0,'e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "latest_metrics" VALUES('cslr_validation',4.00000000000000077715e-01,1798688464322,0,0,'e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "latest_metrics" VALUES('roll-linear less cslr',0.0,1798688464322,0,0,'e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "latest_metrics" VALUES('roll-linear less cslr low',-0.201827806535388,1798688464322,0,0,'e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "latest_metrics" VALUES('roll-linear less cslr high',1.39265821969990793993e-01,1798688464322,0,0,'e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "latest_metrics" VALUES('target_fpr',0.05,1798688464323,0,0,'119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "latest_metrics" VALUES('table_number',1.0,1798688464323,0,0,'119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "latest_metrics" VALUES('roll-linear_test',3.15789473684210508785e-01,1798688464323,0,0,'119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "latest_metrics" VALUES('roll-linear_validation',4.53333333333333310388e-01,1798688464323,0,0,'119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "latest_metrics" VALUES('cslr_test',3.15789473684210508785e-01,1798688464323,0,0,'119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "latest_metrics" VALUES('cslr_validation',0.44,1798688464323,0,0,'119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "latest_metrics" VALUES('roll-linear less cslr',0.0,1798688464323,0,0,'119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "latest_metrics" VALUES('roll-linear less cslr low',-1.01738648581437676754e-01,1798688464323,0,0,'119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "latest_metrics" VALUES('roll-linear less cslr high',1.29514639700106681807e-01,1798688464323,0,0,'119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "latest_metrics" VALUES('validation',5.31922043010752632063e-01,1798688469068,0,0,'fab53d1d3a374fd78ee8b9b8f4b73c43');
INSERT INTO "latest_metrics" VALUES('validation_auc',8.353061047519944049e-01,1798688469068,0,0,'fab53d1d3a374fd78ee8b9b8f4b73c43');
INSERT INTO "latest_metrics" VALUES('nearby',5.7283266129032262004e-01,1798688469068,0,0,'fab53d1d3a374fd78ee8b9b8f4b73c43');
INSERT INTO "latest_metrics" VALUES('validation',5.11424731182795633266e-01,1798688469068,0,0,'d4d7869fea2545a78639715b3da911fc');
INSERT INTO "latest_metrics" VALUES('validation_auc',8.33073187651751645432e-01,1798688469068,0,0,'d4d7869fea2545a78639715b3da911fc');
INSERT INTO "latest_metrics" VALUES('nearby',5.68548387096774132665e-01,1798688469068,0,0,'d4d7869fea2545a78639715b3da911fc');
INSERT INTO "latest_metrics" VALUES('validation',0.457997311827957,1798688469068,0,0,'ada083034b564c9680683596ca6ed8f9');
INSERT INTO "latest_metrics" VALUES('validation_auc',8.22206685744016674277e-01,1798688469068,0,0,'ada083034b564c9680683596ca6ed8f9');
INSERT INTO "latest_metrics" VALUES('nearby',0.529347684703434,1798688469068,0,0,'ada083034b564c9680683596ca6ed8f9');
INSERT INTO "latest_metrics" VALUES('validation',5.53091397849462373947e-01,1798688469068,0,0,'c29fd5ee9a384495a6513991ebdcbae2');
INSERT INTO "latest_metrics" VALUES('validation_auc',8.34688258758237933143e-01,1798688469068,0,0,'c29fd5ee9a384495a6513991ebdcbae2');
INSERT INTO "latest_metrics" VALUES('nearby',5.76921826222684730467e-01,1798688469068,0,0,'c29fd5ee9a384495a6513991ebdcbae2');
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
INSERT INTO "logged_model_params" VALUES('m-cf51e4a468ed49d6916fed9079d4cce9',1,'bandwidth_scale','4.174430197367161');
INSERT INTO "logged_model_params" VALUES('m-cf51e4a468ed49d6916fed9079d4cce9',1,'train_fpr','0.022029629836334604');
INSERT INTO "logged_model_params" VALUES('m-cf51e4a468ed49d6916fed9079d4cce9',1,'lr','0.2472912131299723');
INSERT INTO "logged_model_params" VALUES('m-cf51e4a468ed49d6916fed9079d4cce9',1,'pull','15.0');
INSERT INTO "logged_model_params" VALUES('m-cf51e4a468ed49d6916fed9079d4cce9',1,'bandwidth_rule','silverman');
INSERT INTO "logged_model_params" VALUES('m-cf51e4a468ed49d6916fed9079d4cce9',1,'kernel','logistic');
INSERT INTO "logged_model_params" VALUES('m-cf51e4a468ed49d6916fed9079d4cce9',1,'cross_entropy','0.0');
INSERT INTO "logged_model_params" VALUES('m-cf51e4a468ed49d6916fed9079d4cce9',1,'teacher','stack');
INSERT INTO "logged_model_params" VALUES('m-cf51e4a468ed49d6916fed9079d4cce9',1,'steps','150');
INSERT INTO "logged_model_params" VALUES('m-979e59d65ec2467b8e0f8caa5ee09d36',1,'c_pos','1');
INSERT INTO "logged_model_params" VALUES('m-979e59d65ec2467b8e0f8caa5ee09d36',1,'c_neg','1.0');
INSERT INTO "logged_model_params" VALUES('m-979e59d65ec2467b8e0f8caa5ee09d36',1,'l2','0.00822445956638027');
INSERT INTO "logged_model_params" VALUES('m-d5ee6595c7764135905ab22a46701b7d',1,'bandwidth_scale','0.7071067811865476');
INSERT INTO "logged_model_params" VALUES('m-d5ee6595c7764135905ab22a46701b7d',1,'train_fpr','0.08100925873009826');
INSERT INTO "logged_model_params" VALUES('m-d5ee6595c7764135905ab22a46701b7d',1,'lr','0.00547722557505166');
INSERT INTO "logged_model_params" VALUES('m-d5ee6595c7764135905ab22a46701b7d',1,'pull','15.0');
INSERT INTO "logged_model_params" VALUES('m-d5ee6595c7764135905ab22a46701b7d',1,'bandwidth_rule','silverman');
INSERT INTO "logged_model_params" VALUES('m-d5ee6595c7764135905ab22a46701b7d',1,'kernel','logistic');
INSERT INTO "logged_model_params" VALUES('m-d5ee6595c7764135905ab22a46701b7d',1,'cross_entropy','0.0');
INSERT INTO "logged_model_params" VALUES('m-d5ee6595c7764135905ab22a46701b7d',1,'teacher','stack');
INSERT INTO "logged_model_params" VALUES('m-d5ee6595c7764135905ab22a46701b7d',1,'steps','150');
INSERT INTO "logged_model_params" VALUES('m-6c9071005cd64cdda9df3d12c9dee5d5',1,'c_pos','5.0');
INSERT INTO "logged_model_params" VALUES('m-6c9071005cd64cdda9df3d12c9dee5d5',1,'c_neg','1.0');
INSERT INTO "logged_model_params" VALUES('m-6c9071005cd64cdda9df3d12c9dee5d5',1,'l2','0.000316227766016838');
INSERT INTO "logged_model_params" VALUES('m-fc191d7c814747b1820d807db595e115',1,'bandwidth_scale','0.7071067811865476');
INSERT INTO "logged_model_params" VALUES('m-fc191d7c814747b1820d807db595e115',1,'train_fpr','0.08100925873009826');
INSERT INTO "logged_model_params" VALUES('m-fc191d7c814747b1820d807db595e115',1,'lr','0.00547722557505166');
INSERT INTO "logged_model_params" VALUES('m-fc191d7c814747b1820d807db595e115',1,'pull','15.0');
INSERT INTO "logged_model_params" VALUES('m-fc191d7c814747b1820d807db595e115',1,'bandwidth_rule','silverman');
INSERT INTO "logged_model_params" VALUES('m-fc191d7c814747b1820d807db595e115',1,'kernel','logistic');
INSERT INTO "logged_model_params" VALUES('m-fc191d7c814747b1820d807db595e115',1,'cross_entropy','0.0');
INSERT INTO "logged_model_params" VALUES('m-fc191d7c814747b1820d807db595e115',1,'teacher','stack');
INSERT INTO "logged_model_params" VALUES('m-fc191d7c814747b1820d807db595e115',1,'steps','150');
INSERT INTO "logged_model_params" VALUES('m-66698cade30946faa7aad27217a14748',1,'c_pos','5.0');
INSERT INTO "logged_model_params" VALUES('m-66698cade30946faa7aad27217a14748',1,'c_neg','1.0');
INSERT INTO "logged_model_params" VALUES('m-66698cade30946faa7aad27217a14748',1,'l2','0.000316227766016838');
CREATE TABLE logged_model_tags (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	tag_key VARCHAR(255) NOT NULL, 
	tag_value TEXT NOT NULL, 
	CONSTRAINT logged_model_tags_pk PRIMARY KEY (model_id, tag_key), 
	CONSTRAINT fk_logged_model_tags_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_tags_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE
);
INSERT INTO "logged_model_tags" VALUES('m-cf51e4a468ed49d6916fed9079d4cce9',1,'rolltune.job','57e0e2e72e4aa53f');
INSERT INTO "logged_model_tags" VALUES('m-cf51e4a468ed49d6916fed9079d4cce9',1,'rolltune.method','roll-linear');
INSERT INTO "logged_model_tags" VALUES('m-979e59d65ec2467b8e0f8caa5ee09d36',1,'rolltune.job','57e0e2e72e4aa53f');
INSERT INTO "logged_model_tags" VALUES('m-979e59d65ec2467b8e0f8caa5ee09d36',1,'rolltune.method','cslr');
INSERT INTO "logged_model_tags" VALUES('m-d5ee6595c7764135905ab22a46701b7d',1,'rolltune.job','dcbd99cf21c0d9b6');
INSERT INTO "logged_model_tags" VALUES('m-d5ee6595c7764135905ab22a46701b7d',1,'rolltune.method','roll-linear');
INSERT INTO "logged_model_tags" VALUES('m-6c9071005cd64cdda9df3d12c9dee5d5',1,'rolltune.job','dcbd99cf21c0d9b6');
INSERT INTO "logged_model_tags" VALUES('m-6c9071005cd64cdda9df3d12c9dee5d5',1,'rolltune.method','cslr');
INSERT INTO "logged_model_tags" VALUES('m-fc191d7c814747b1820d807db595e115',1,'rolltune.job','ffc631b32c120375');
INSERT INTO "logged_model_tags" VALUES('m-fc191d7c814747b1820d807db595e115',1,'rolltune.method','roll-linear');
INSERT INTO "logged_model_tags" VALUES('m-66698cade30946faa7aad27217a14748',1,'rolltune.job','ffc631b32c120375');
INSERT INTO "logged_model_tags" VALUES('m-66698cade30946faa7aad27217a14748',1,'rolltune.method','cslr');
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
INSERT INTO "logged_models" VALUES('m-cf51e4a468ed49d6916fed9079d4cce9',1,'roll-linear','file:///@HOME@/mlflow-artifacts/models/m-cf51e4a468ed49d6916fed9079d4cce9/artifacts',1798688463668,1798688464015,2,'active',NULL,'2ffe53f4289b479fb0c58d5b99752891',NULL);
INSERT INTO "logged_models" VALUES('m-979e59d65ec2467b8e0f8caa5ee09d36',1,'cslr','file:///@HOME@/mlflow-artifacts/models/m-979e59d65ec2467b8e0f8caa5ee09d36/artifacts',1798688464025,1798688464685,2,'active',NULL,'a551b9a556d746dd8015c5a75059eb9d',NULL);
INSERT INTO "logged_models" VALUES('m-d5ee6595c7764135905ab22a46701b7d',1,'roll-linear','file:///@HOME@/mlflow-artifacts/models/m-d5ee6595c7764135905ab22a46701b7d/artifacts',1798688466457,1798688466486,2,'active',NULL,'b9f71bca6c484664bb75b737d39e3e2a',NULL);
INSERT INTO "logged_models" VALUES('m-6c9071005cd64cdda9df3d12c9dee5d5',1,'cslr','file:///@HOME@/mlflow-artifacts/models/m-6c9071005cd64cdda9df3d12c9dee5d5/artifacts',1798688466495,1798688466521,2,'active',NULL,'81742c3808f0444aaf835aba2c792e6c',NULL);
INSERT INTO "logged_models" VALUES('m-fc191d7c814747b1820d807db595e115',1,'roll-linear','file:///@HOME@/mlflow-artifacts/models/m-fc191d7c814747b1820d807db595e115/artifacts',1798688466824,1798688466847,2,'active',NULL,'d768b567b4554241ab61a1809e896e5d',NULL);
INSERT INTO "logged_models" VALUES('m-66698cade30946faa7aad27217a14748',1,'cslr','file:///@HOME@/mlflow-artifacts/models/m-66698cade30946faa7aad27217a14748/artifacts',1798688466855,1798688466882,2,'active',NULL,'b3af8d3db80b440eaf870144f61d1715',NULL);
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
INSERT INTO "metrics" VALUES('validation',3.72340425531914931411e-01,1798688461523,'48a6027c81a34c269b7df35fdbf21e25',0,0);
INSERT INTO "metrics" VALUES('validation_auc',8.00388927018988782791e-01,1798688461523,'48a6027c81a34c269b7df35fdbf21e25',0,0);
INSERT INTO "metrics" VALUES('nearby',4.68485472431937832737e-01,1798688461523,'48a6027c81a34c269b7df35fdbf21e25',0,0);
INSERT INTO "metrics" VALUES('validation',3.723404255319148759e-01,1798688461603,'9812af460f5a4f1fb612cee883db0631',0,0);
INSERT INTO "metrics" VALUES('validation_auc',0.76018073667353,1798688461603,'9812af460f5a4f1fb612cee883db0631',0,0);
INSERT INTO "metrics" VALUES('nearby',4.62994738046213605286e-01,1798688461603,'9812af460f5a4f1fb612cee883db0631',0,0);
INSERT INTO "metrics" VALUES('validation',4.04255319148936198558e-01,1798688461622,'598d800bc9b34267971614a1edb54b27',0,0);
INSERT INTO "metrics" VALUES('validation_auc',7.71734156943491234059e-01,1798688461622,'598d800bc9b34267971614a1edb54b27',0,0);
INSERT INTO "metrics" VALUES('nearby',4.69286204529855810463e-01,1798688461622,'598d800bc9b34267971614a1edb54b27',0,0);
INSERT INTO "metrics" VALUES('validation',3.51063829787234049639e-01,1798688461729,'cd47f91ac36f4dcfbb9424c6e558c6c2',0,0);
INSERT INTO "metrics" VALUES('validation_auc',7.67616106154198174493e-01,1798688461729,'cd47f91ac36f4dcfbb9424c6e558c6c2',0,0);
INSERT INTO "metrics" VALUES('nearby',4.25760695493022089941e-01,1798688461729,'cd47f91ac36f4dcfbb9424c6e558c6c2',0,0);
INSERT INTO "metrics" VALUES('validation',4.04255319148936198558e-01,1798688461749,'1a5412bdd9134942abe2b579612a6968',0,0);
INSERT INTO "metrics" VALUES('validation_auc',7.79741477922672121536e-01,1798688461749,'1a5412bdd9134942abe2b579612a6968',0,0);
INSERT INTO "metrics" VALUES('nearby',4.76149622512010928243e-01,1798688461749,'1a5412bdd9134942abe2b579612a6968',0,0);
INSERT INTO "metrics" VALUES('validation',3.93617021276595702161e-01,1798688461900,'57602034b02a491ca47d7b0b1c8893b0',0,0);
INSERT INTO "metrics" VALUES('validation_auc',7.91008922443376727429e-01,1798688461900,'57602034b02a491ca47d7b0b1c8893b0',0,0);
INSERT INTO "metrics" VALUES('nearby',4.90791580873941812868e-01,1798688461900,'57602034b02a491ca47d7b0b1c8893b0',0,0);
INSERT INTO "metrics" VALUES('best_validation',3.723404255319148759e-01,1798688450617,'2ffe53f4289b479fb0c58d5b99752891',1,0);
INSERT INTO "metrics" VALUES('best_validation',3.723404255319148759e-01,1798688450617,'2ffe53f4289b479fb0c58d5b99752891',2,0);
INSERT INTO "metrics" VALUES('best_validation',3.93617021276595702161e-01,1798688450617,'2ffe53f4289b479fb0c58d5b99752891',3,0);
INSERT INTO "metrics" VALUES('best_validation',3.72340425531914931411e-01,1798688450617,'a551b9a556d746dd8015c5a75059eb9d',1,0);
INSERT INTO "metrics" VALUES('best_validation',4.04255319148936198558e-01,1798688450617,'a551b9a556d746dd8015c5a75059eb9d',2,0);
INSERT INTO "metrics" VALUES('best_validation',4.04255319148936198558e-01,1798688450617,'a551b9a556d746dd8015c5a75059eb9d',3,0);
INSERT INTO "metrics" VALUES('test_tpr_at_fpr',4.4680851063829785108e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',0,0);
INSERT INTO "metrics" VALUES('test_pauc',3.43585422372024440473e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',0,0);
INSERT INTO "metrics" VALUES('test_auc',8.06842918334386594025e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',0,0);
INSERT INTO "metrics" VALUES('test_tpr',3.51063829787234049639e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',0,0);
INSERT INTO "metrics" VALUES('test_fpr',2.14521452145214515383e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',0,0);
INSERT INTO "metrics" VALUES('validation',3.93617021276595702161e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',0,0);
INSERT INTO "metrics" VALUES('threshold',8.38500857353210449218e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',0,0);
INSERT INTO "metrics" VALUES('test_caught',33.0,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',0,0);
INSERT INTO "metrics" VALUES('test_false_alarms',13.0,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',0,0);
INSERT INTO "metrics" VALUES('vs_cslr_difference',1.06382978723403853749e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',0,0);
INSERT INTO "metrics" VALUES('vs_cslr_low',-5.86703445424752723091e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',0,0);
INSERT INTO "metrics" VALUES('vs_cslr_high',5.94806184116557848384e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.65016501650165018505e-03,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.3003300330033003701e-03,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',1,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.95049504950495055516e-03,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',2,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.60066006600660074021e-03,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',3,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.00825082508250825,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',4,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.90099009900990111032e-03,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',5,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.1551155115511550428e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',6,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.32013201320132014804e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',7,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.48514851485148507981e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',8,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0165016501650165,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',9,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.81518151815181529029e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',10,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.98019801980198022206e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',11,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0231023102310231,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',12,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.47524752475247536431e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',13,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.80528052805280522785e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',14,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.13531353135313509139e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',15,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.46534653465346564882e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',16,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.79537953795379551236e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',17,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0429042904290429,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',18,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.78547854785478579686e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',19,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.05,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',20,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.28052805280528059217e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',21,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0594059405940594,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',22,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.066006600660066,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',23,0);
INSERT INTO "metrics" VALUES('roc_fpr',7.42574257425742539906e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',24,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.2508250825082507518e-02,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',25,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0924092409240924,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',26,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.02310231023102313208e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',27,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.1386138613861386537e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',28,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.2706270627062707379e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',29,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.4191419141914191071e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',30,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.58415841584158417765e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',31,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.76567656765676567198e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',32,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.96369636963696359011e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',33,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.19471947194719463336e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',34,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.44224422442244237796e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',35,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.72277227722772297013e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',36,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.03630363036303640988e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',37,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.38283828382838269721e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',38,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.76237623762376238722e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',39,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.19141914191419162616e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',40,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.466996699669967,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',41,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.21452145214521434191e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',42,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.80858085808580892894e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',43,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.46864686468646810091e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',44,0);
INSERT INTO "metrics" VALUES('roc_fpr',7.22772277227722748094e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',45,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.05280528052805255612e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',46,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.97689768976897672914e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',47,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.0,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',48,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.17021276595744683213e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',0,0);
INSERT INTO "metrics" VALUES('roc_tpr',2.55319148936170248198e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',1,0);
INSERT INTO "metrics" VALUES('roc_tpr',2.65957446808510633573e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',2,0);
INSERT INTO "metrics" VALUES('roc_tpr',2.65957446808510633573e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',3,0);
INSERT INTO "metrics" VALUES('roc_tpr',2.65957446808510633573e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',4,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.276595744680851,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',5,0);
INSERT INTO "metrics" VALUES('roc_tpr',2.87234042553191515345e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',6,0);
INSERT INTO "metrics" VALUES('roc_tpr',2.87234042553191515345e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',7,0);
INSERT INTO "metrics" VALUES('roc_tpr',2.9787234042553190072e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',8,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.19148936170212782492e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',9,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.19148936170212782492e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',10,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.29787234042553167867e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',11,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.61702127659574435014e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',12,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.82978723404255316786e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',13,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.93617021276595702161e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',14,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.14893617021276583933e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',15,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.14893617021276583933e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',16,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.14893617021276583933e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',17,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.14893617021276583933e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',18,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.4680851063829785108e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',19,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.4680851063829785108e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',20,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.4680851063829785108e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',21,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.4680851063829785108e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',22,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.68085106382978732852e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',23,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.68085106382978732852e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',24,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.5,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',25,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.21276595744680770749e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',26,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.21276595744680770749e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',27,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.63829787234042534294e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',28,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.574468085106383,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',29,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.95744680851063801441e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',30,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.38297872340425564985e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',31,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.38297872340425564985e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',32,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.91489361702127602882e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',33,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.02127659574468099279e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',34,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.23404255319148870029e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',35,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.34042553191489366426e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',36,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.55319148936170248198e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',37,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.65957446808510633573e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',38,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.19148936170212782492e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',39,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.40425531914893664264e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',40,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.40425531914893664264e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',41,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.61702127659574435014e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',42,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.93617021276595702161e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',43,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.925531914893617,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',44,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.4680851063829785108e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',45,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.57446808510638347478e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',46,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.68085106382978732852e-01,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',47,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688463514,'2ffe53f4289b479fb0c58d5b99752891',48,0);
INSERT INTO "metrics" VALUES('test_tpr_at_fpr',4.36170212765957465705e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',0,0);
INSERT INTO "metrics" VALUES('test_pauc',3.50853170423425342328e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',0,0);
INSERT INTO "metrics" VALUES('test_auc',7.92447861807457298866e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',0,0);
INSERT INTO "metrics" VALUES('test_tpr',3.82978723404255316786e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',0,0);
INSERT INTO "metrics" VALUES('test_fpr',2.47524752475247536431e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',0,0);
INSERT INTO "metrics" VALUES('validation',4.04255319148936198558e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',0,0);
INSERT INTO "metrics" VALUES('threshold',-3.51638644933700561523e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',0,0);
INSERT INTO "metrics" VALUES('test_caught',36.0,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',0,0);
INSERT INTO "metrics" VALUES('test_false_alarms',15.0,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.65016501650165018505e-03,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.3003300330033003701e-03,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',1,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.95049504950495055516e-03,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',2,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.60066006600660074021e-03,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',3,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.00825082508250825,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',4,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.90099009900990111032e-03,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',5,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.1551155115511550428e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',6,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.32013201320132014804e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',7,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.48514851485148507981e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',8,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0165016501650165,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',9,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.81518151815181529029e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',10,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.98019801980198022206e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',11,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0231023102310231,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',12,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.47524752475247536431e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',13,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.80528052805280522785e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',14,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.13531353135313509139e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',15,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.46534653465346564882e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',16,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.79537953795379551236e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',17,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0429042904290429,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',18,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.78547854785478579686e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',19,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.05,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',20,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.28052805280528059217e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',21,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0594059405940594,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',22,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.066006600660066,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',23,0);
INSERT INTO "metrics" VALUES('roc_fpr',7.42574257425742539906e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',24,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.2508250825082507518e-02,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',25,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0924092409240924,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',26,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.02310231023102313208e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',27,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.1386138613861386537e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',28,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.2706270627062707379e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',29,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.4191419141914191071e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',30,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.58415841584158417765e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',31,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.76567656765676567198e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',32,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.96369636963696359011e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',33,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.19471947194719463336e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',34,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.44224422442244237796e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',35,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.72277227722772297013e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',36,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.03630363036303640988e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',37,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.38283828382838269721e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',38,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.76237623762376238722e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',39,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.19141914191419162616e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',40,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.466996699669967,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',41,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.21452145214521434191e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',42,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.80858085808580892894e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',43,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.46864686468646810091e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',44,0);
INSERT INTO "metrics" VALUES('roc_fpr',7.22772277227722748094e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',45,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.05280528052805255612e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',46,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.97689768976897672914e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',47,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.0,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',48,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.06382978723404297838e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',0,0);
INSERT INTO "metrics" VALUES('roc_tpr',2.12765957446808484654e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',1,0);
INSERT INTO "metrics" VALUES('roc_tpr',2.34042553191489366426e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',2,0);
INSERT INTO "metrics" VALUES('roc_tpr',2.55319148936170248198e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',3,0);
INSERT INTO "metrics" VALUES('roc_tpr',2.55319148936170248198e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',4,0);
INSERT INTO "metrics" VALUES('roc_tpr',2.87234042553191515345e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',5,0);
INSERT INTO "metrics" VALUES('roc_tpr',2.9787234042553190072e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',6,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.19148936170212782492e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',7,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.19148936170212782492e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',8,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.19148936170212782492e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',9,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.29787234042553167867e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',10,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.29787234042553167867e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',11,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.72340425531914931411e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',12,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.93617021276595702161e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',13,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.04255319148936198558e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',14,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.36170212765957465705e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',15,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.36170212765957465705e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',16,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.36170212765957465705e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',17,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.36170212765957465705e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',18,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.36170212765957465705e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',19,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.36170212765957465705e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',20,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.36170212765957465705e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',21,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.36170212765957465705e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',22,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.36170212765957465705e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',23,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.57446808510638347478e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',24,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.78723404255319118227e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',25,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.5,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',26,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.10638297872340496397e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',27,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.42553191489361763544e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',28,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.53191489361702148919e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',29,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.85106382978723416066e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',30,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.85106382978723416066e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',31,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.06382978723404297838e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',32,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.648936170212766,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',33,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.59574468085106335735e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',34,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.59574468085106335735e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',35,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.91489361702127602882e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',36,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.12765957446808484654e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',37,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.65957446808510633573e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',38,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.87234042553191515345e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',39,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.19148936170212782492e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',40,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.40425531914893664264e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',41,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.851063829787234,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',42,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.82978723404255316786e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',43,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.14893617021276583933e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',44,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.36170212765957465705e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',45,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.4680851063829785108e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',46,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.78723404255319118227e-01,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',47,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688463514,'a551b9a556d746dd8015c5a75059eb9d',48,0);
INSERT INTO "metrics" VALUES('test_tpr_at_fpr',4.36170212765957465705e-01,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',0,0);
INSERT INTO "metrics" VALUES('test_pauc',3.50853170423425342328e-01,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',0,0);
INSERT INTO "metrics" VALUES('test_auc',7.92447861807457298866e-01,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',0,0);
INSERT INTO "metrics" VALUES('test_tpr',3.82978723404255316786e-01,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',0,0);
INSERT INTO "metrics" VALUES('test_fpr',2.47524752475247536431e-02,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',0,0);
INSERT INTO "metrics" VALUES('validation',4.04255319148936198558e-01,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',0,0);
INSERT INTO "metrics" VALUES('threshold',-3.51638644933700561523e-01,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',0,0);
INSERT INTO "metrics" VALUES('test_caught',36.0,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',0,0);
INSERT INTO "metrics" VALUES('test_false_alarms',15.0,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',0,0);
INSERT INTO "metrics" VALUES('roll-linear_test',4.4680851063829785108e-01,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',0,0);
INSERT INTO "metrics" VALUES('cslr_test',4.36170212765957465705e-01,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',0,0);
INSERT INTO "metrics" VALUES('outer_fold_tpr',0.375,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',1,0);
INSERT INTO "metrics" VALUES('outer_fold_tpr',4.83870967741935498196e-01,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',2,0);
INSERT INTO "metrics" VALUES('outer_fold_tpr',2.9032258064516131002e-01,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',3,0);
INSERT INTO "metrics" VALUES('outer_fold_fpr',3.46534653465346564882e-02,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',1,0);
INSERT INTO "metrics" VALUES('outer_fold_fpr',2.47524752475247536431e-02,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',2,0);
INSERT INTO "metrics" VALUES('outer_fold_fpr',1.48514851485148507981e-02,1798688463514,'6b9fb1f2f7424d2daad50dae8cdb6bf8',3,0);
INSERT INTO "metrics" VALUES('best_validation',4.53333333333333310388e-01,1798688464316,'b9f71bca6c484664bb75b737d39e3e2a',1,0);
INSERT INTO "metrics" VALUES('best_validation',0.44,1798688464316,'81742c3808f0444aaf835aba2c792e6c',1,0);
INSERT INTO "metrics" VALUES('test_tpr_at_fpr',3.15789473684210508785e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',0,0);
INSERT INTO "metrics" VALUES('test_pauc',3.07090039147455473589e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',0,0);
INSERT INTO "metrics" VALUES('test_auc',0.779469334493258,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',0,0);
INSERT INTO "metrics" VALUES('test_tpr',3.15789473684210508785e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',0,0);
INSERT INTO "metrics" VALUES('test_fpr',4.13223140495867780064e-02,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',0,0);
INSERT INTO "metrics" VALUES('validation',4.53333333333333310388e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',0,0);
INSERT INTO "metrics" VALUES('threshold',5.53669571876525878906e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',0,0);
INSERT INTO "metrics" VALUES('test_caught',6.0,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',0,0);
INSERT INTO "metrics" VALUES('test_false_alarms',5.0,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',0,0);
INSERT INTO "metrics" VALUES('vs_cslr_difference',0.0,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',0,0);
INSERT INTO "metrics" VALUES('vs_cslr_low',-1.01738648581437676754e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',0,0);
INSERT INTO "metrics" VALUES('vs_cslr_high',1.29514639700106681807e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.26446280991735560128e-03,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.65289256198347112025e-02,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',1,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.47933884297520668038e-02,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',2,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.30578512396694224051e-02,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',3,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.13223140495867780064e-02,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',4,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.95867768595041336077e-02,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',5,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.05,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',6,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.7851239669421489209e-02,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',7,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.61157024793388448102e-02,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',8,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0743801652892562,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',9,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.26446280991735560128e-02,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',10,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.09090909090909116141e-02,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',11,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.91735537190082672154e-02,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',12,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.07438016528925622816e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',13,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.23966942148760334019e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',14,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.3223140495867768962e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',15,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.40495867768595045221e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',16,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.57024793388429756424e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',17,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.65289256198347112025e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',18,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.81818181818181823228e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',19,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.9834710743801653443e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',20,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.14876033057851245633e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',21,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.31404958677685956836e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',22,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.47933884297520668038e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',23,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.72727272727272707086e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',24,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.97520661157024801646e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',25,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.22314049586776840694e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',26,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.47107438016528935254e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',27,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.80165289256198357659e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',28,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.04958677685950396707e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',29,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.46280991735537202469e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',30,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.79338842975206624874e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',31,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.20661157024793430636e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',32,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.61983471074380180887e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',33,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.11570247933884258983e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',34,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.69421487603305775948e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',35,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.71900826446281,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',36,0);
INSERT INTO "metrics" VALUES('roc_fpr',7.85123966942148809877e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',37,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.51239669421487654688e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',38,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.25619834710743827344e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',39,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.0,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',40,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',0,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',1,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',2,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',3,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',4,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',5,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',6,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',7,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',8,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.368421052631579,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',9,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.368421052631579,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',10,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.368421052631579,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',11,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.368421052631579,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',12,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.368421052631579,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',13,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.21052631578947345047e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',14,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',15,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',16,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',17,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',18,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',19,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',20,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',21,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',22,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',23,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',24,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',25,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.89473684210526327476e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',26,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.89473684210526327476e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',27,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.89473684210526327476e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',28,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.89473684210526327476e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',29,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.89473684210526327476e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',30,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.89473684210526327476e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',31,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',32,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.94736842105263163738e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',33,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.94736842105263163738e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',34,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.94736842105263163738e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',35,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.94736842105263163738e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',36,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.94736842105263163738e-01,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',37,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',38,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',39,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466255,'b9f71bca6c484664bb75b737d39e3e2a',40,0);
INSERT INTO "metrics" VALUES('test_tpr_at_fpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',0,0);
INSERT INTO "metrics" VALUES('test_pauc',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',0,0);
INSERT INTO "metrics" VALUES('test_auc',7.45106568073075292701e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',0,0);
INSERT INTO "metrics" VALUES('test_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',0,0);
INSERT INTO "metrics" VALUES('test_fpr',3.30578512396694224051e-02,1798688466255,'81742c3808f0444aaf835aba2c792e6c',0,0);
INSERT INTO "metrics" VALUES('validation',0.44,1798688466255,'81742c3808f0444aaf835aba2c792e6c',0,0);
INSERT INTO "metrics" VALUES('threshold',1.85279226303100585937e+00,1798688466255,'81742c3808f0444aaf835aba2c792e6c',0,0);
INSERT INTO "metrics" VALUES('test_caught',6.0,1798688466255,'81742c3808f0444aaf835aba2c792e6c',0,0);
INSERT INTO "metrics" VALUES('test_false_alarms',4.0,1798688466255,'81742c3808f0444aaf835aba2c792e6c',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.26446280991735560128e-03,1798688466255,'81742c3808f0444aaf835aba2c792e6c',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.65289256198347112025e-02,1798688466255,'81742c3808f0444aaf835aba2c792e6c',1,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.47933884297520668038e-02,1798688466255,'81742c3808f0444aaf835aba2c792e6c',2,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.30578512396694224051e-02,1798688466255,'81742c3808f0444aaf835aba2c792e6c',3,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.13223140495867780064e-02,1798688466255,'81742c3808f0444aaf835aba2c792e6c',4,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.95867768595041336077e-02,1798688466255,'81742c3808f0444aaf835aba2c792e6c',5,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.05,1798688466255,'81742c3808f0444aaf835aba2c792e6c',6,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.7851239669421489209e-02,1798688466255,'81742c3808f0444aaf835aba2c792e6c',7,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.61157024793388448102e-02,1798688466255,'81742c3808f0444aaf835aba2c792e6c',8,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0743801652892562,1798688466255,'81742c3808f0444aaf835aba2c792e6c',9,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.26446280991735560128e-02,1798688466255,'81742c3808f0444aaf835aba2c792e6c',10,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.09090909090909116141e-02,1798688466255,'81742c3808f0444aaf835aba2c792e6c',11,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.91735537190082672154e-02,1798688466255,'81742c3808f0444aaf835aba2c792e6c',12,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.07438016528925622816e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',13,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.23966942148760334019e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',14,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.3223140495867768962e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',15,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.40495867768595045221e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',16,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.57024793388429756424e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',17,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.65289256198347112025e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',18,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.81818181818181823228e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',19,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.9834710743801653443e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',20,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.14876033057851245633e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',21,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.31404958677685956836e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',22,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.47933884297520668038e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',23,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.72727272727272707086e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',24,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.97520661157024801646e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',25,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.22314049586776840694e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',26,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.47107438016528935254e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',27,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.80165289256198357659e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',28,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.04958677685950396707e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',29,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.46280991735537202469e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',30,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.79338842975206624874e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',31,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.20661157024793430636e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',32,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.61983471074380180887e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',33,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.11570247933884258983e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',34,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.69421487603305775948e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',35,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.71900826446281,1798688466255,'81742c3808f0444aaf835aba2c792e6c',36,0);
INSERT INTO "metrics" VALUES('roc_fpr',7.85123966942148809877e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',37,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.51239669421487654688e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',38,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.25619834710743827344e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',39,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.0,1798688466255,'81742c3808f0444aaf835aba2c792e6c',40,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',0,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',1,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',2,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',3,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',4,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',5,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',6,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',7,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',8,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',9,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',10,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',11,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',12,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',13,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.368421052631579,1798688466255,'81742c3808f0444aaf835aba2c792e6c',14,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.368421052631579,1798688466255,'81742c3808f0444aaf835aba2c792e6c',15,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.21052631578947345047e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',16,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',17,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.26315789473684292332e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',18,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.26315789473684292332e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',19,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.26315789473684292332e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',20,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.26315789473684292332e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',21,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.26315789473684292332e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',22,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.26315789473684292332e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',23,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',24,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',25,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',26,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',27,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466255,'81742c3808f0444aaf835aba2c792e6c',28,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466255,'81742c3808f0444aaf835aba2c792e6c',29,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466255,'81742c3808f0444aaf835aba2c792e6c',30,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466255,'81742c3808f0444aaf835aba2c792e6c',31,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',32,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',33,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',34,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.4736842105263163738e-01,1798688466255,'81742c3808f0444aaf835aba2c792e6c',35,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466255,'81742c3808f0444aaf835aba2c792e6c',36,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466255,'81742c3808f0444aaf835aba2c792e6c',37,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466255,'81742c3808f0444aaf835aba2c792e6c',38,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466255,'81742c3808f0444aaf835aba2c792e6c',39,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466255,'81742c3808f0444aaf835aba2c792e6c',40,0);
INSERT INTO "metrics" VALUES('test_tpr_at_fpr',3.15789473684210508785e-01,1798688466255,'85207f078ca24f57b3270e5cabd955b5',0,0);
INSERT INTO "metrics" VALUES('test_pauc',3.07090039147455473589e-01,1798688466255,'85207f078ca24f57b3270e5cabd955b5',0,0);
INSERT INTO "metrics" VALUES('test_auc',0.779469334493258,1798688466255,'85207f078ca24f57b3270e5cabd955b5',0,0);
INSERT INTO "metrics" VALUES('test_tpr',3.15789473684210508785e-01,1798688466255,'85207f078ca24f57b3270e5cabd955b5',0,0);
INSERT INTO "metrics" VALUES('test_fpr',4.13223140495867780064e-02,1798688466255,'85207f078ca24f57b3270e5cabd955b5',0,0);
INSERT INTO "metrics" VALUES('validation',4.53333333333333310388e-01,1798688466255,'85207f078ca24f57b3270e5cabd955b5',0,0);
INSERT INTO "metrics" VALUES('threshold',5.53669571876525878906e-01,1798688466255,'85207f078ca24f57b3270e5cabd955b5',0,0);
INSERT INTO "metrics" VALUES('test_caught',6.0,1798688466255,'85207f078ca24f57b3270e5cabd955b5',0,0);
INSERT INTO "metrics" VALUES('test_false_alarms',5.0,1798688466255,'85207f078ca24f57b3270e5cabd955b5',0,0);
INSERT INTO "metrics" VALUES('roll-linear_test',3.15789473684210508785e-01,1798688466255,'85207f078ca24f57b3270e5cabd955b5',0,0);
INSERT INTO "metrics" VALUES('cslr_test',3.15789473684210508785e-01,1798688466255,'85207f078ca24f57b3270e5cabd955b5',0,0);
INSERT INTO "metrics" VALUES('best_validation',4.39999999999999946709e-01,1798688464316,'d768b567b4554241ab61a1809e896e5d',1,0);
INSERT INTO "metrics" VALUES('best_validation',4.00000000000000077715e-01,1798688464316,'b3af8d3db80b440eaf870144f61d1715',1,0);
INSERT INTO "metrics" VALUES('test_tpr_at_fpr',4.73684210526315763178e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',0,0);
INSERT INTO "metrics" VALUES('test_pauc',3.77990430622009543348e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',0,0);
INSERT INTO "metrics" VALUES('test_auc',8.27751196172248793203e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',0,0);
INSERT INTO "metrics" VALUES('test_tpr',3.68421052631578926916e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',0,0);
INSERT INTO "metrics" VALUES('test_fpr',1.65289256198347112025e-02,1798688466701,'d768b567b4554241ab61a1809e896e5d',0,0);
INSERT INTO "metrics" VALUES('validation',4.39999999999999946709e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',0,0);
INSERT INTO "metrics" VALUES('threshold',1.28895163536071777343e+00,1798688466701,'d768b567b4554241ab61a1809e896e5d',0,0);
INSERT INTO "metrics" VALUES('test_caught',7.0,1798688466701,'d768b567b4554241ab61a1809e896e5d',0,0);
INSERT INTO "metrics" VALUES('test_false_alarms',2.0,1798688466701,'d768b567b4554241ab61a1809e896e5d',0,0);
INSERT INTO "metrics" VALUES('vs_cslr_difference',0.0,1798688466701,'d768b567b4554241ab61a1809e896e5d',0,0);
INSERT INTO "metrics" VALUES('vs_cslr_low',-0.201827806535388,1798688466701,'d768b567b4554241ab61a1809e896e5d',0,0);
INSERT INTO "metrics" VALUES('vs_cslr_high',1.39265821969990793993e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.26446280991735560128e-03,1798688466701,'d768b567b4554241ab61a1809e896e5d',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.65289256198347112025e-02,1798688466701,'d768b567b4554241ab61a1809e896e5d',1,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.47933884297520668038e-02,1798688466701,'d768b567b4554241ab61a1809e896e5d',2,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.30578512396694224051e-02,1798688466701,'d768b567b4554241ab61a1809e896e5d',3,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.13223140495867780064e-02,1798688466701,'d768b567b4554241ab61a1809e896e5d',4,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.95867768595041336077e-02,1798688466701,'d768b567b4554241ab61a1809e896e5d',5,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.05,1798688466701,'d768b567b4554241ab61a1809e896e5d',6,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.7851239669421489209e-02,1798688466701,'d768b567b4554241ab61a1809e896e5d',7,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.61157024793388448102e-02,1798688466701,'d768b567b4554241ab61a1809e896e5d',8,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0743801652892562,1798688466701,'d768b567b4554241ab61a1809e896e5d',9,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.26446280991735560128e-02,1798688466701,'d768b567b4554241ab61a1809e896e5d',10,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.09090909090909116141e-02,1798688466701,'d768b567b4554241ab61a1809e896e5d',11,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.91735537190082672154e-02,1798688466701,'d768b567b4554241ab61a1809e896e5d',12,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.07438016528925622816e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',13,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.23966942148760334019e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',14,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.3223140495867768962e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',15,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.40495867768595045221e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',16,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.57024793388429756424e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',17,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.65289256198347112025e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',18,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.81818181818181823228e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',19,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.9834710743801653443e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',20,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.14876033057851245633e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',21,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.31404958677685956836e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',22,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.47933884297520668038e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',23,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.72727272727272707086e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',24,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.97520661157024801646e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',25,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.22314049586776840694e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',26,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.47107438016528935254e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',27,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.80165289256198357659e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',28,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.04958677685950396707e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',29,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.46280991735537202469e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',30,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.79338842975206624874e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',31,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.20661157024793430636e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',32,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.61983471074380180887e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',33,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.11570247933884258983e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',34,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.69421487603305775948e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',35,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.71900826446281,1798688466701,'d768b567b4554241ab61a1809e896e5d',36,0);
INSERT INTO "metrics" VALUES('roc_fpr',7.85123966942148809877e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',37,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.51239669421487654688e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',38,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.25619834710743827344e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',39,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.0,1798688466701,'d768b567b4554241ab61a1809e896e5d',40,0);
INSERT INTO "metrics" VALUES('roc_tpr',3.15789473684210508785e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',0,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.21052631578947345047e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',1,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.21052631578947345047e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',2,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.21052631578947345047e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',3,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.21052631578947345047e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',4,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',5,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',6,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',7,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',8,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',9,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.26315789473684292332e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',10,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.26315789473684292332e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',11,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.26315789473684292332e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',12,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.26315789473684292332e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',13,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798688466701,'d768b567b4554241ab61a1809e896e5d',14,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',15,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',16,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',17,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',18,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',19,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',20,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',21,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',22,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466701,'d768b567b4554241ab61a1809e896e5d',23,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466701,'d768b567b4554241ab61a1809e896e5d',24,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466701,'d768b567b4554241ab61a1809e896e5d',25,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.89473684210526327476e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',26,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',27,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',28,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',29,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',30,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',31,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.94736842105263163738e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',32,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.94736842105263163738e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',33,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.4736842105263163738e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',34,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.4736842105263163738e-01,1798688466701,'d768b567b4554241ab61a1809e896e5d',35,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466701,'d768b567b4554241ab61a1809e896e5d',36,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466701,'d768b567b4554241ab61a1809e896e5d',37,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466701,'d768b567b4554241ab61a1809e896e5d',38,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466701,'d768b567b4554241ab61a1809e896e5d',39,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466701,'d768b567b4554241ab61a1809e896e5d',40,0);
INSERT INTO "metrics" VALUES('test_tpr_at_fpr',4.73684210526315763178e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',0,0);
INSERT INTO "metrics" VALUES('test_pauc',4.21487603305785163421e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',0,0);
INSERT INTO "metrics" VALUES('test_auc',8.55154414963027353913e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',0,0);
INSERT INTO "metrics" VALUES('test_tpr',4.21052631578947345047e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',0,0);
INSERT INTO "metrics" VALUES('test_fpr',1.65289256198347112025e-02,1798688466701,'b3af8d3db80b440eaf870144f61d1715',0,0);
INSERT INTO "metrics" VALUES('validation',4.00000000000000077715e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',0,0);
INSERT INTO "metrics" VALUES('threshold',2.11563396453857421875e+00,1798688466701,'b3af8d3db80b440eaf870144f61d1715',0,0);
INSERT INTO "metrics" VALUES('test_caught',8.0,1798688466701,'b3af8d3db80b440eaf870144f61d1715',0,0);
INSERT INTO "metrics" VALUES('test_false_alarms',2.0,1798688466701,'b3af8d3db80b440eaf870144f61d1715',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.26446280991735560128e-03,1798688466701,'b3af8d3db80b440eaf870144f61d1715',0,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.65289256198347112025e-02,1798688466701,'b3af8d3db80b440eaf870144f61d1715',1,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.47933884297520668038e-02,1798688466701,'b3af8d3db80b440eaf870144f61d1715',2,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.30578512396694224051e-02,1798688466701,'b3af8d3db80b440eaf870144f61d1715',3,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.13223140495867780064e-02,1798688466701,'b3af8d3db80b440eaf870144f61d1715',4,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.95867768595041336077e-02,1798688466701,'b3af8d3db80b440eaf870144f61d1715',5,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.05,1798688466701,'b3af8d3db80b440eaf870144f61d1715',6,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.7851239669421489209e-02,1798688466701,'b3af8d3db80b440eaf870144f61d1715',7,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.61157024793388448102e-02,1798688466701,'b3af8d3db80b440eaf870144f61d1715',8,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.0743801652892562,1798688466701,'b3af8d3db80b440eaf870144f61d1715',9,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.26446280991735560128e-02,1798688466701,'b3af8d3db80b440eaf870144f61d1715',10,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.09090909090909116141e-02,1798688466701,'b3af8d3db80b440eaf870144f61d1715',11,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.91735537190082672154e-02,1798688466701,'b3af8d3db80b440eaf870144f61d1715',12,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.07438016528925622816e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',13,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.23966942148760334019e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',14,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.3223140495867768962e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',15,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.40495867768595045221e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',16,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.57024793388429756424e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',17,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.65289256198347112025e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',18,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.81818181818181823228e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',19,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.9834710743801653443e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',20,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.14876033057851245633e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',21,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.31404958677685956836e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',22,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.47933884297520668038e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',23,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.72727272727272707086e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',24,0);
INSERT INTO "metrics" VALUES('roc_fpr',2.97520661157024801646e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',25,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.22314049586776840694e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',26,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.47107438016528935254e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',27,0);
INSERT INTO "metrics" VALUES('roc_fpr',3.80165289256198357659e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',28,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.04958677685950396707e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',29,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.46280991735537202469e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',30,0);
INSERT INTO "metrics" VALUES('roc_fpr',4.79338842975206624874e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',31,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.20661157024793430636e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',32,0);
INSERT INTO "metrics" VALUES('roc_fpr',5.61983471074380180887e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',33,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.11570247933884258983e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',34,0);
INSERT INTO "metrics" VALUES('roc_fpr',6.69421487603305775948e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',35,0);
INSERT INTO "metrics" VALUES('roc_fpr',0.71900826446281,1798688466701,'b3af8d3db80b440eaf870144f61d1715',36,0);
INSERT INTO "metrics" VALUES('roc_fpr',7.85123966942148809877e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',37,0);
INSERT INTO "metrics" VALUES('roc_fpr',8.51239669421487654688e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',38,0);
INSERT INTO "metrics" VALUES('roc_fpr',9.25619834710743827344e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',39,0);
INSERT INTO "metrics" VALUES('roc_fpr',1.0,1798688466701,'b3af8d3db80b440eaf870144f61d1715',40,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.368421052631579,1798688466701,'b3af8d3db80b440eaf870144f61d1715',0,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',1,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',2,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',3,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',4,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',5,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',6,0);
INSERT INTO "metrics" VALUES('roc_tpr',4.7368421052631581869e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',7,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.26315789473684292332e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',8,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.26315789473684292332e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',9,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.26315789473684292332e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',10,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',11,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',12,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',13,0);
INSERT INTO "metrics" VALUES('roc_tpr',5.78947368421052654952e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',14,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798688466701,'b3af8d3db80b440eaf870144f61d1715',15,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.631578947368421,1798688466701,'b3af8d3db80b440eaf870144f61d1715',16,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',17,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',18,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',19,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',20,0);
INSERT INTO "metrics" VALUES('roc_tpr',6.84210526315789491214e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',21,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466701,'b3af8d3db80b440eaf870144f61d1715',22,0);
INSERT INTO "metrics" VALUES('roc_tpr',0.736842105263158,1798688466701,'b3af8d3db80b440eaf870144f61d1715',23,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.89473684210526327476e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',24,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.89473684210526327476e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',25,0);
INSERT INTO "metrics" VALUES('roc_tpr',7.89473684210526327476e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',26,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',27,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',28,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.42105263157894690095e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',29,0);
INSERT INTO "metrics" VALUES('roc_tpr',8.94736842105263163738e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',30,0);
INSERT INTO "metrics" VALUES('roc_tpr',9.4736842105263163738e-01,1798688466701,'b3af8d3db80b440eaf870144f61d1715',31,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466701,'b3af8d3db80b440eaf870144f61d1715',32,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466701,'b3af8d3db80b440eaf870144f61d1715',33,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466701,'b3af8d3db80b440eaf870144f61d1715',34,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466701,'b3af8d3db80b440eaf870144f61d1715',35,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466701,'b3af8d3db80b440eaf870144f61d1715',36,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466701,'b3af8d3db80b440eaf870144f61d1715',37,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466701,'b3af8d3db80b440eaf870144f61d1715',38,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466701,'b3af8d3db80b440eaf870144f61d1715',39,0);
INSERT INTO "metrics" VALUES('roc_tpr',1.0,1798688466701,'b3af8d3db80b440eaf870144f61d1715',40,0);
INSERT INTO "metrics" VALUES('test_tpr_at_fpr',4.73684210526315763178e-01,1798688466701,'8e6221caa37a420fa392e1273f10eab2',0,0);
INSERT INTO "metrics" VALUES('test_pauc',3.77990430622009543348e-01,1798688466701,'8e6221caa37a420fa392e1273f10eab2',0,0);
INSERT INTO "metrics" VALUES('test_auc',8.27751196172248793203e-01,1798688466701,'8e6221caa37a420fa392e1273f10eab2',0,0);
INSERT INTO "metrics" VALUES('test_tpr',3.68421052631578926916e-01,1798688466701,'8e6221caa37a420fa392e1273f10eab2',0,0);
INSERT INTO "metrics" VALUES('test_fpr',1.65289256198347112025e-02,1798688466701,'8e6221caa37a420fa392e1273f10eab2',0,0);
INSERT INTO "metrics" VALUES('validation',4.39999999999999946709e-01,1798688466701,'8e6221caa37a420fa392e1273f10eab2',0,0);
INSERT INTO "metrics" VALUES('threshold',1.28895163536071777343e+00,1798688466701,'8e6221caa37a420fa392e1273f10eab2',0,0);
INSERT INTO "metrics" VALUES('test_caught',7.0,1798688466701,'8e6221caa37a420fa392e1273f10eab2',0,0);
INSERT INTO "metrics" VALUES('test_false_alarms',2.0,1798688466701,'8e6221caa37a420fa392e1273f10eab2',0,0);
INSERT INTO "metrics" VALUES('roll-linear_test',4.73684210526315763178e-01,1798688466701,'8e6221caa37a420fa392e1273f10eab2',0,0);
INSERT INTO "metrics" VALUES('cslr_test',4.73684210526315763178e-01,1798688466701,'8e6221caa37a420fa392e1273f10eab2',0,0);
INSERT INTO "metrics" VALUES('target FPR',0.05,1798688464327,'df88ae6a68c14d1dafe696d9ff711963',0,0);
INSERT INTO "metrics" VALUES('mean tpr_at_fpr on test',3.94736842105263163738e-01,1798688464327,'df88ae6a68c14d1dafe696d9ff711963',0,0);
INSERT INTO "metrics" VALUES('mean rank in tpr_at_fpr',1.5,1798688464327,'df88ae6a68c14d1dafe696d9ff711963',0,0);
INSERT INTO "metrics" VALUES('roll-linear less cslr at FPR 0.05',0.0,1798688464326,'1e9ff0626ce24ee0b0f1d3f531a73be7',3,0);
INSERT INTO "metrics" VALUES('roll-linear less cslr at FPR 0.05',0.0,1798688464326,'1e9ff0626ce24ee0b0f1d3f531a73be7',4,0);
INSERT INTO "metrics" VALUES('Tables. Row 0 is the mean',-1.0,1798688464326,'1e9ff0626ce24ee0b0f1d3f531a73be7',3,0);
INSERT INTO "metrics" VALUES('Tables. Row 0 is the mean',2.0,1798688464326,'1e9ff0626ce24ee0b0f1d3f531a73be7',4,0);
INSERT INTO "metrics" VALUES('target FPR',0.05,1798688464326,'1e9ff0626ce24ee0b0f1d3f531a73be7',0,0);
INSERT INTO "metrics" VALUES('mean tpr_at_fpr on test',3.94736842105263163738e-01,1798688464326,'1e9ff0626ce24ee0b0f1d3f531a73be7',0,0);
INSERT INTO "metrics" VALUES('mean rank in tpr_at_fpr',1.5,1798688464326,'1e9ff0626ce24ee0b0f1d3f531a73be7',0,0);
INSERT INTO "metrics" VALUES('tables at FPR 0.05',0.0,1798688464325,'1eec277c253c4c209711853cb443dfc3',0,0);
INSERT INTO "metrics" VALUES('tables at FPR 0.05',1.0,1798688464324,'d2622261a23c42d1a32184efa6f2205a',0,0);
INSERT INTO "metrics" VALUES('tables at FPR 0.05',0.0,1798688464323,'05d600db6e274ba89d8e2c5776ca9e71',0,0);
INSERT INTO "metrics" VALUES('roll-linear less cslr at FPR 0.05',-1.51783227558412836533e-01,1798688464322,'670406eb88a842a993c9536b502f595d',0,0);
INSERT INTO "metrics" VALUES('roll-linear less cslr at FPR 0.05',1.34390230835048751778e-01,1798688464322,'670406eb88a842a993c9536b502f595d',1,0);
INSERT INTO "metrics" VALUES('roll-linear less cslr at FPR 0.05',0.0,1798688464322,'670406eb88a842a993c9536b502f595d',2,0);
INSERT INTO "metrics" VALUES('Tables. Row 0 is the mean',1.0,1798688464322,'670406eb88a842a993c9536b502f595d',0,0);
INSERT INTO "metrics" VALUES('Tables. Row 0 is the mean',1.0,1798688464322,'670406eb88a842a993c9536b502f595d',1,0);
INSERT INTO "metrics" VALUES('Tables. Row 0 is the mean',1.0,1798688464322,'670406eb88a842a993c9536b502f595d',2,0);
INSERT INTO "metrics" VALUES('target_fpr',0.05,1798688464322,'e46aa2ba3f704ccda48f365e3f99d8fd',0,0);
INSERT INTO "metrics" VALUES('table_number',1.0,1798688464322,'e46aa2ba3f704ccda48f365e3f99d8fd',0,0);
INSERT INTO "metrics" VALUES('roll-linear_test',4.73684210526315763178e-01,1798688464322,'e46aa2ba3f704ccda48f365e3f99d8fd',0,0);
INSERT INTO "metrics" VALUES('roll-linear_validation',4.39999999999999946709e-01,1798688464322,'e46aa2ba3f704ccda48f365e3f99d8fd',0,0);
INSERT INTO "metrics" VALUES('cslr_test',4.73684210526315763178e-01,1798688464322,'e46aa2ba3f704ccda48f365e3f99d8fd',0,0);
INSERT INTO "metrics" VALUES('cslr_validation',4.00000000000000077715e-01,1798688464322,'e46aa2ba3f704ccda48f365e3f99d8fd',0,0);
INSERT INTO "metrics" VALUES('roll-linear less cslr',0.0,1798688464322,'e46aa2ba3f704ccda48f365e3f99d8fd',0,0);
INSERT INTO "metrics" VALUES('roll-linear less cslr low',-0.201827806535388,1798688464322,'e46aa2ba3f704ccda48f365e3f99d8fd',0,0);
INSERT INTO "metrics" VALUES('roll-linear less cslr high',1.39265821969990793993e-01,1798688464322,'e46aa2ba3f704ccda48f365e3f99d8fd',0,0);
INSERT INTO "metrics" VALUES('target_fpr',0.05,1798688464323,'119d7d16b19a4e1192bae17940e75e9b',0,0);
INSERT INTO "metrics" VALUES('table_number',1.0,1798688464323,'119d7d16b19a4e1192bae17940e75e9b',0,0);
INSERT INTO "metrics" VALUES('roll-linear_test',3.15789473684210508785e-01,1798688464323,'119d7d16b19a4e1192bae17940e75e9b',0,0);
INSERT INTO "metrics" VALUES('roll-linear_validation',4.53333333333333310388e-01,1798688464323,'119d7d16b19a4e1192bae17940e75e9b',0,0);
INSERT INTO "metrics" VALUES('cslr_test',3.15789473684210508785e-01,1798688464323,'119d7d16b19a4e1192bae17940e75e9b',0,0);
INSERT INTO "metrics" VALUES('cslr_validation',0.44,1798688464323,'119d7d16b19a4e1192bae17940e75e9b',0,0);
INSERT INTO "metrics" VALUES('roll-linear less cslr',0.0,1798688464323,'119d7d16b19a4e1192bae17940e75e9b',0,0);
INSERT INTO "metrics" VALUES('roll-linear less cslr low',-1.01738648581437676754e-01,1798688464323,'119d7d16b19a4e1192bae17940e75e9b',0,0);
INSERT INTO "metrics" VALUES('roll-linear less cslr high',1.29514639700106681807e-01,1798688464323,'119d7d16b19a4e1192bae17940e75e9b',0,0);
INSERT INTO "metrics" VALUES('validation',5.31922043010752632063e-01,1798688469068,'fab53d1d3a374fd78ee8b9b8f4b73c43',0,0);
INSERT INTO "metrics" VALUES('validation_auc',8.353061047519944049e-01,1798688469068,'fab53d1d3a374fd78ee8b9b8f4b73c43',0,0);
INSERT INTO "metrics" VALUES('nearby',5.7283266129032262004e-01,1798688469068,'fab53d1d3a374fd78ee8b9b8f4b73c43',0,0);
INSERT INTO "metrics" VALUES('validation',5.11424731182795633266e-01,1798688469068,'d4d7869fea2545a78639715b3da911fc',0,0);
INSERT INTO "metrics" VALUES('validation_auc',8.33073187651751645432e-01,1798688469068,'d4d7869fea2545a78639715b3da911fc',0,0);
INSERT INTO "metrics" VALUES('nearby',5.68548387096774132665e-01,1798688469068,'d4d7869fea2545a78639715b3da911fc',0,0);
INSERT INTO "metrics" VALUES('validation',0.457997311827957,1798688469068,'ada083034b564c9680683596ca6ed8f9',0,0);
INSERT INTO "metrics" VALUES('validation_auc',8.22206685744016674277e-01,1798688469068,'ada083034b564c9680683596ca6ed8f9',0,0);
INSERT INTO "metrics" VALUES('nearby',0.529347684703434,1798688469068,'ada083034b564c9680683596ca6ed8f9',0,0);
INSERT INTO "metrics" VALUES('validation',5.53091397849462373947e-01,1798688469068,'c29fd5ee9a384495a6513991ebdcbae2',0,0);
INSERT INTO "metrics" VALUES('validation_auc',8.34688258758237933143e-01,1798688469068,'c29fd5ee9a384495a6513991ebdcbae2',0,0);
INSERT INTO "metrics" VALUES('nearby',5.76921826222684730467e-01,1798688469068,'c29fd5ee9a384495a6513991ebdcbae2',0,0);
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
INSERT INTO "model_version_tags" VALUES('advice','deploy','fraud',1,'default');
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
INSERT INTO "model_versions" VALUES('fraud',1,1798688464710,1798688464710,'It is clearly better than chance.',NULL,'None','file:///@HOME@/mlflow-artifacts/models/m-979e59d65ec2467b8e0f8caa5ee09d36/artifacts','a551b9a556d746dd8015c5a75059eb9d','READY',NULL,NULL,'file:///@HOME@/mlflow-artifacts/models/m-979e59d65ec2467b8e0f8caa5ee09d36/artifacts','default');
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
INSERT INTO "params" VALUES('format_version','1','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('name','Finished','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('dataset','f7df4e77ccf7f277b8a43ae4bf740c171a28e2a4fae79ae474c3fb2903f15753','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('label','fraud','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('positive','yes','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('ignore','["merchant", "note"]','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('kinds','{}','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('split','{"test_fraction": 0.2, "calibration_fraction": 0.386136, "folds": 2, "group": null, "time": null, "outer_folds": 3, "gap": 0.0}','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('objective','{"metric": "tpr_at_fpr", "fpr": 0.05, "tpr": null}','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('methods','["roll-linear", "cslr"]','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('searcher','dfo-tr','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('trials','3','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('space','{"roll-linear": {"bandwidth_scale": {"low": 0.05, "high": 10.0, "log": true, "step": null}, "train_fpr": {"low": 0.0125, "high": 0.525, "log": true, "step": null}, "lr": {"low": 0.0001, "high": 0.3, "log": true, "step": null}, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0, "teacher": "stack", "steps": 150}, "cslr": {"c_pos": {"choices": [1, 9]}, "c_neg": 1.0, "l2": {"low": 1e-07, "high": 1.0, "log": true, "step": null}}}','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('start','{}','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('tried','{}','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('threshold','{"confidence": 0.9, "require_guarantee": false, "kind": "guaranteed"}','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('early_stopping','false','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('track_test','false','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('seed','0','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('resources','{"cpus": 1, "gpus": 0.0, "gpus_by_need": 0.0}','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('register_as','fraud','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('priority','0','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('c_pos','9','48a6027c81a34c269b7df35fdbf21e25');
INSERT INTO "params" VALUES('c_neg','1.0','48a6027c81a34c269b7df35fdbf21e25');
INSERT INTO "params" VALUES('l2','0.00031622776601683794','48a6027c81a34c269b7df35fdbf21e25');
INSERT INTO "params" VALUES('bandwidth_scale','0.7071067811865476','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "params" VALUES('train_fpr','0.08100925873009826','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "params" VALUES('lr','0.00547722557505166','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "params" VALUES('pull','15.0','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "params" VALUES('bandwidth_rule','silverman','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "params" VALUES('kernel','logistic','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "params" VALUES('cross_entropy','0.0','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "params" VALUES('teacher','stack','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "params" VALUES('steps','150','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "params" VALUES('c_pos','1','598d800bc9b34267971614a1edb54b27');
INSERT INTO "params" VALUES('c_neg','1.0','598d800bc9b34267971614a1edb54b27');
INSERT INTO "params" VALUES('l2','2.5119386777825934e-07','598d800bc9b34267971614a1edb54b27');
INSERT INTO "params" VALUES('bandwidth_scale','0.07678679635377832','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "params" VALUES('train_fpr','0.017012035098524034','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "params" VALUES('lr','0.056230586712407896','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "params" VALUES('pull','15.0','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "params" VALUES('bandwidth_rule','silverman','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "params" VALUES('kernel','logistic','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "params" VALUES('cross_entropy','0.0','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "params" VALUES('teacher','stack','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "params" VALUES('steps','150','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "params" VALUES('c_pos','1','1a5412bdd9134942abe2b579612a6968');
INSERT INTO "params" VALUES('c_neg','1.0','1a5412bdd9134942abe2b579612a6968');
INSERT INTO "params" VALUES('l2','0.00822445956638027','1a5412bdd9134942abe2b579612a6968');
INSERT INTO "params" VALUES('bandwidth_scale','4.174430197367161','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "params" VALUES('train_fpr','0.022029629836334604','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "params" VALUES('lr','0.2472912131299723','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "params" VALUES('pull','15.0','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "params" VALUES('bandwidth_rule','silverman','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "params" VALUES('kernel','logistic','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "params" VALUES('cross_entropy','0.0','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "params" VALUES('teacher','stack','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "params" VALUES('steps','150','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "params" VALUES('bandwidth_scale','4.174430197367161','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "params" VALUES('train_fpr','0.022029629836334604','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "params" VALUES('lr','0.2472912131299723','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "params" VALUES('pull','15.0','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "params" VALUES('bandwidth_rule','silverman','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "params" VALUES('kernel','logistic','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "params" VALUES('cross_entropy','0.0','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "params" VALUES('teacher','stack','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "params" VALUES('steps','150','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "params" VALUES('c_pos','1','a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "params" VALUES('c_neg','1.0','a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "params" VALUES('l2','0.00822445956638027','a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "params" VALUES('best_method','cslr','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "params" VALUES('format_version','1','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('name','dense.csv, seed 0','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('dataset','f7df4e77ccf7f277b8a43ae4bf740c171a28e2a4fae79ae474c3fb2903f15753','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('label','fraud','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('positive','yes','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('ignore','["merchant", "note"]','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('kinds','{}','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('split','{"test_fraction": 0.2, "calibration_fraction": 0.373193, "folds": 3, "group": null, "time": null, "outer_folds": 1, "gap": 0.0}','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('objective','{"metric": "tpr_at_fpr", "fpr": 0.05, "tpr": null}','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('methods','["roll-linear", "cslr"]','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('searcher','dfo-tr','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('trials','1','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('space','{"roll-linear": {"bandwidth_scale": {"low": 0.05, "high": 10.0, "log": true, "step": null}, "train_fpr": {"low": 0.0125, "high": 0.525, "log": true, "step": null}, "lr": {"low": 0.0001, "high": 0.3, "log": true, "step": null}, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0, "teacher": "stack", "steps": 150}, "cslr": {"c_pos": {"low": 0.05, "high": 500.0, "log": true, "step": null}, "c_neg": 1.0, "l2": {"low": 1e-08, "high": 10.0, "log": true, "step": null}}}','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('start','{}','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('tried','{}','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('threshold','{"confidence": 0.95, "require_guarantee": false, "kind": "guaranteed"}','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('early_stopping','false','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('track_test','false','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('seed','0','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('resources','{"cpus": 1, "gpus": 0.0, "gpus_by_need": 0.0}','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('priority','0','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('format_version','1','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('name','dense.csv, seed 1','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('dataset','f7df4e77ccf7f277b8a43ae4bf740c171a28e2a4fae79ae474c3fb2903f15753','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('label','fraud','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('positive','yes','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('ignore','["merchant", "note"]','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('kinds','{}','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('split','{"test_fraction": 0.2, "calibration_fraction": 0.373193, "folds": 3, "group": null, "time": null, "outer_folds": 1, "gap": 0.0}','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('objective','{"metric": "tpr_at_fpr", "fpr": 0.05, "tpr": null}','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('methods','["roll-linear", "cslr"]','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('searcher','dfo-tr','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('trials','1','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('space','{"roll-linear": {"bandwidth_scale": {"low": 0.05, "high": 10.0, "log": true, "step": null}, "train_fpr": {"low": 0.0125, "high": 0.525, "log": true, "step": null}, "lr": {"low": 0.0001, "high": 0.3, "log": true, "step": null}, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0, "teacher": "stack", "steps": 150}, "cslr": {"c_pos": {"low": 0.05, "high": 500.0, "log": true, "step": null}, "c_neg": 1.0, "l2": {"low": 1e-08, "high": 10.0, "log": true, "step": null}}}','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('start','{}','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('tried','{}','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('threshold','{"confidence": 0.95, "require_guarantee": false, "kind": "guaranteed"}','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('early_stopping','false','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('track_test','false','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('seed','1','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('resources','{"cpus": 1, "gpus": 0.0, "gpus_by_need": 0.0}','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('priority','0','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('bandwidth_scale','0.7071067811865476','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "params" VALUES('train_fpr','0.08100925873009826','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "params" VALUES('lr','0.00547722557505166','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "params" VALUES('pull','15.0','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "params" VALUES('bandwidth_rule','silverman','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "params" VALUES('kernel','logistic','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "params" VALUES('cross_entropy','0.0','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "params" VALUES('teacher','stack','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "params" VALUES('steps','150','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "params" VALUES('c_pos','5.0','81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "params" VALUES('c_neg','1.0','81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "params" VALUES('l2','0.000316227766016838','81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "params" VALUES('best_method','roll-linear','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "params" VALUES('bandwidth_scale','0.7071067811865476','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "params" VALUES('train_fpr','0.08100925873009826','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "params" VALUES('lr','0.00547722557505166','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "params" VALUES('pull','15.0','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "params" VALUES('bandwidth_rule','silverman','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "params" VALUES('kernel','logistic','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "params" VALUES('cross_entropy','0.0','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "params" VALUES('teacher','stack','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "params" VALUES('steps','150','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "params" VALUES('c_pos','5.0','b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "params" VALUES('c_neg','1.0','b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "params" VALUES('l2','0.000316227766016838','b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "params" VALUES('best_method','roll-linear','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "params" VALUES('method','roll-linear','df88ae6a68c14d1dafe696d9ff711963');
INSERT INTO "params" VALUES('method','cslr','1e9ff0626ce24ee0b0f1d3f531a73be7');
INSERT INTO "params" VALUES('table','dense.csv','670406eb88a842a993c9536b502f595d');
INSERT INTO "params" VALUES('seed','0','e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "params" VALUES('table','dense.csv','e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "params" VALUES('metric','tpr_at_fpr','e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "params" VALUES('fpr','0.05','e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "params" VALUES('searcher','dfo-tr','e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "params" VALUES('best_method','roll-linear','e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "params" VALUES('seed','1','119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "params" VALUES('table','dense.csv','119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "params" VALUES('metric','tpr_at_fpr','119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "params" VALUES('fpr','0.05','119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "params" VALUES('searcher','dfo-tr','119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "params" VALUES('best_method','roll-linear','119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "params" VALUES('format_version','1','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('name','Unfinished','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('dataset','f7df4e77ccf7f277b8a43ae4bf740c171a28e2a4fae79ae474c3fb2903f15753','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('label','fraud','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('positive','yes','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('ignore','[]','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('kinds','{}','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('split','{"test_fraction": 0.2, "calibration_fraction": 0.386136, "folds": 3, "group": null, "time": null, "outer_folds": 3, "gap": 0.0}','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('objective','{"metric": "tpr_at_fpr", "fpr": 0.05, "tpr": null}','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('methods','["roll", "cslr"]','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('searcher','dfo-tr','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('trials','12','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('space','{"roll": {"bandwidth_scale": {"low": 0.05, "high": 10.0, "log": true, "step": null}, "train_fpr": {"low": 0.0125, "high": 0.525, "log": true, "step": null}, "lr": {"low": 0.0001, "high": 0.3, "log": true, "step": null}, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0, "teacher": "stack", "width": 32, "steps": 150}, "cslr": {"c_pos": {"low": 0.05, "high": 500.0, "log": true, "step": null}, "c_neg": 1.0, "l2": {"low": 1e-08, "high": 10.0, "log": true, "step": null}}}','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('start','{}','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('tried','{}','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('threshold','{"confidence": 0.95, "require_guarantee": false, "kind": "guaranteed"}','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('early_stopping','false','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('track_test','false','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('seed','0','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('resources','{"cpus": 1, "gpus": 0.0, "gpus_by_need": 0.0}','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('priority','0','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "params" VALUES('c_pos','5.0','fab53d1d3a374fd78ee8b9b8f4b73c43');
INSERT INTO "params" VALUES('c_neg','1.0','fab53d1d3a374fd78ee8b9b8f4b73c43');
INSERT INTO "params" VALUES('l2','0.000316227766016838','fab53d1d3a374fd78ee8b9b8f4b73c43');
INSERT INTO "params" VALUES('format_version','1','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('dataset','f7df4e77ccf7f277b8a43ae4bf740c171a28e2a4fae79ae474c3fb2903f15753','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('label','fraud','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('positive','yes','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('ignore','[]','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('kinds','{}','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('split','{"test_fraction": 0.2, "calibration_fraction": 0.493397, "folds": 3, "group": null, "time": null, "outer_folds": 3, "gap": 0.0}','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('objective','{"metric": "tpr_at_fpr", "fpr": 0.01, "tpr": null}','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('methods','["roll-linear"]','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('searcher','random','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('trials','24','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('space','{"roll-linear": {"bandwidth_scale": {"low": 0.05, "high": 10.0, "log": true, "step": null}, "train_fpr": {"low": 0.0025, "high": 0.16, "log": true, "step": null}, "lr": {"low": 0.0001, "high": 0.3, "log": true, "step": null}, "pull": 15.0, "bandwidth_rule": "silverman", "kernel": "logistic", "cross_entropy": 0.0, "teacher": "stack", "steps": 150}}','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('start','{}','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('tried','{}','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('threshold','{"confidence": 0.95, "require_guarantee": false, "kind": "guaranteed"}','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('early_stopping','false','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('track_test','false','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('seed','0','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('resources','{"cpus": 1, "gpus": 0.0, "gpus_by_need": 0.0}','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('priority','0','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "params" VALUES('c_pos','7.727663258310652','d4d7869fea2545a78639715b3da911fc');
INSERT INTO "params" VALUES('c_neg','1.0','d4d7869fea2545a78639715b3da911fc');
INSERT INTO "params" VALUES('l2','1.1210263303227463e-07','d4d7869fea2545a78639715b3da911fc');
INSERT INTO "params" VALUES('c_pos','0.23031461003098153','ada083034b564c9680683596ca6ed8f9');
INSERT INTO "params" VALUES('c_neg','1.0','ada083034b564c9680683596ca6ed8f9');
INSERT INTO "params" VALUES('l2','1.9187366167460398','ada083034b564c9680683596ca6ed8f9');
INSERT INTO "params" VALUES('c_pos','2.549418101939635','c29fd5ee9a384495a6513991ebdcbae2');
INSERT INTO "params" VALUES('c_neg','1.0','c29fd5ee9a384495a6513991ebdcbae2');
INSERT INTO "params" VALUES('l2','1.82145707232362e-05','c29fd5ee9a384495a6513991ebdcbae2');
CREATE TABLE "registered_model_aliases" (
	alias VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_alias_pk PRIMARY KEY (workspace, name, alias), 
	CONSTRAINT fk_registered_model_aliases_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
INSERT INTO "registered_model_aliases" VALUES('champion',1,'fraud','default');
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
INSERT INTO "registered_models" VALUES('fraud',1798688464706,1798688464710,NULL,'default');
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
	CONSTRAINT source_type CHECK (source_type IN ('NOTEBOOK', 'JOB', 'LOCAL', 'UNKNOWN', 'PROJECT')), 
	CONSTRAINT runs_lifecycle_stage CHECK (lifecycle_stage IN ('active', 'deleted')), 
	FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CHECK (status IN ('SCHEDULED', 'FAILED', 'FINISHED', 'RUNNING', 'KILLED'))
);
INSERT INTO "runs" VALUES('6b9fb1f2f7424d2daad50dae8cdb6bf8','Finished','UNKNOWN','','','member','FINISHED',1798688450617,1798688463514,'','active','file:///@HOME@/mlflow-artifacts/6b9fb1f2f7424d2daad50dae8cdb6bf8/artifacts',1,NULL);
INSERT INTO "runs" VALUES('2ffe53f4289b479fb0c58d5b99752891','roll-linear','UNKNOWN','','','member','FINISHED',1798688450617,1798688463514,'','active','file:///@HOME@/mlflow-artifacts/2ffe53f4289b479fb0c58d5b99752891/artifacts',1,NULL);
INSERT INTO "runs" VALUES('a551b9a556d746dd8015c5a75059eb9d','cslr','UNKNOWN','','','member','FINISHED',1798688450617,1798688463514,'','active','file:///@HOME@/mlflow-artifacts/a551b9a556d746dd8015c5a75059eb9d/artifacts',1,NULL);
INSERT INTO "runs" VALUES('48a6027c81a34c269b7df35fdbf21e25','cslr 0','UNKNOWN','','','unknown','FINISHED',1798688461523,1798688461523,'','active','file:///@HOME@/mlflow-artifacts/48a6027c81a34c269b7df35fdbf21e25/artifacts',1,NULL);
INSERT INTO "runs" VALUES('9812af460f5a4f1fb612cee883db0631','roll-linear 0','UNKNOWN','','','unknown','FINISHED',1798688461603,1798688461603,'','active','file:///@HOME@/mlflow-artifacts/9812af460f5a4f1fb612cee883db0631/artifacts',1,NULL);
INSERT INTO "runs" VALUES('598d800bc9b34267971614a1edb54b27','cslr 1','UNKNOWN','','','unknown','FINISHED',1798688461622,1798688461622,'','active','file:///@HOME@/mlflow-artifacts/598d800bc9b34267971614a1edb54b27/artifacts',1,NULL);
INSERT INTO "runs" VALUES('cd47f91ac36f4dcfbb9424c6e558c6c2','roll-linear 1','UNKNOWN','','','unknown','FINISHED',1798688461729,1798688461729,'','active','file:///@HOME@/mlflow-artifacts/cd47f91ac36f4dcfbb9424c6e558c6c2/artifacts',1,NULL);
INSERT INTO "runs" VALUES('1a5412bdd9134942abe2b579612a6968','cslr 2','UNKNOWN','','','unknown','FINISHED',1798688461749,1798688461749,'','active','file:///@HOME@/mlflow-artifacts/1a5412bdd9134942abe2b579612a6968/artifacts',1,NULL);
INSERT INTO "runs" VALUES('57602034b02a491ca47d7b0b1c8893b0','roll-linear 2','UNKNOWN','','','unknown','FINISHED',1798688461900,1798688461900,'','active','file:///@HOME@/mlflow-artifacts/57602034b02a491ca47d7b0b1c8893b0/artifacts',1,NULL);
INSERT INTO "runs" VALUES('8e29a76dff204d07bc5a2309a3d34339','Verdict and report','UNKNOWN','','','member','FINISHED',1798688464321,1798688467075,'','active','file:///@HOME@/mlflow-artifacts/8e29a76dff204d07bc5a2309a3d34339/artifacts',2,NULL);
INSERT INTO "runs" VALUES('8e6221caa37a420fa392e1273f10eab2','dense.csv, seed 0','UNKNOWN','','','member','FINISHED',1798688464316,1798688466701,'','active','file:///@HOME@/mlflow-artifacts/8e6221caa37a420fa392e1273f10eab2/artifacts',1,NULL);
INSERT INTO "runs" VALUES('d768b567b4554241ab61a1809e896e5d','roll-linear','UNKNOWN','','','member','FINISHED',1798688464316,1798688466701,'','active','file:///@HOME@/mlflow-artifacts/d768b567b4554241ab61a1809e896e5d/artifacts',1,NULL);
INSERT INTO "runs" VALUES('b3af8d3db80b440eaf870144f61d1715','cslr','UNKNOWN','','','member','FINISHED',1798688464316,1798688466701,'','active','file:///@HOME@/mlflow-artifacts/b3af8d3db80b440eaf870144f61d1715/artifacts',1,NULL);
INSERT INTO "runs" VALUES('85207f078ca24f57b3270e5cabd955b5','dense.csv, seed 1','UNKNOWN','','','member','FINISHED',1798688464316,1798688466255,'','active','file:///@HOME@/mlflow-artifacts/85207f078ca24f57b3270e5cabd955b5/artifacts',1,NULL);
INSERT INTO "runs" VALUES('b9f71bca6c484664bb75b737d39e3e2a','roll-linear','UNKNOWN','','','member','FINISHED',1798688464316,1798688466255,'','active','file:///@HOME@/mlflow-artifacts/b9f71bca6c484664bb75b737d39e3e2a/artifacts',1,NULL);
INSERT INTO "runs" VALUES('81742c3808f0444aaf835aba2c792e6c','cslr','UNKNOWN','','','member','FINISHED',1798688464316,1798688466255,'','active','file:///@HOME@/mlflow-artifacts/81742c3808f0444aaf835aba2c792e6c/artifacts',1,NULL);
INSERT INTO "runs" VALUES('df88ae6a68c14d1dafe696d9ff711963','roll-linear','UNKNOWN','','','unknown','FINISHED',1798688464327,1798688464327,'','active','file:///@HOME@/mlflow-artifacts/df88ae6a68c14d1dafe696d9ff711963/artifacts',2,NULL);
INSERT INTO "runs" VALUES('1e9ff0626ce24ee0b0f1d3f531a73be7','cslr','UNKNOWN','','','unknown','FINISHED',1798688464326,1798688464326,'','active','file:///@HOME@/mlflow-artifacts/1e9ff0626ce24ee0b0f1d3f531a73be7/artifacts',2,NULL);
INSERT INTO "runs" VALUES('1eec277c253c4c209711853cb443dfc3','wins','UNKNOWN','','','unknown','FINISHED',1798688464325,1798688464325,'','active','file:///@HOME@/mlflow-artifacts/1eec277c253c4c209711853cb443dfc3/artifacts',2,NULL);
INSERT INTO "runs" VALUES('d2622261a23c42d1a32184efa6f2205a','ties','UNKNOWN','','','unknown','FINISHED',1798688464324,1798688464324,'','active','file:///@HOME@/mlflow-artifacts/d2622261a23c42d1a32184efa6f2205a/artifacts',2,NULL);
INSERT INTO "runs" VALUES('05d600db6e274ba89d8e2c5776ca9e71','losses','UNKNOWN','','','unknown','FINISHED',1798688464323,1798688464323,'','active','file:///@HOME@/mlflow-artifacts/05d600db6e274ba89d8e2c5776ca9e71/artifacts',2,NULL);
INSERT INTO "runs" VALUES('670406eb88a842a993c9536b502f595d','1. dense.csv','UNKNOWN','','','unknown','FINISHED',1798688464322,1798688464322,'','active','file:///@HOME@/mlflow-artifacts/670406eb88a842a993c9536b502f595d/artifacts',2,NULL);
INSERT INTO "runs" VALUES('e46aa2ba3f704ccda48f365e3f99d8fd','dense.csv, seed 0','UNKNOWN','','','unknown','FINISHED',1798688464322,1798688464322,'','active','file:///@HOME@/mlflow-artifacts/e46aa2ba3f704ccda48f365e3f99d8fd/artifacts',2,NULL);
INSERT INTO "runs" VALUES('119d7d16b19a4e1192bae17940e75e9b','dense.csv, seed 1','UNKNOWN','','','unknown','FINISHED',1798688464323,1798688464323,'','active','file:///@HOME@/mlflow-artifacts/119d7d16b19a4e1192bae17940e75e9b/artifacts',2,NULL);
INSERT INTO "runs" VALUES('04109815e2d142a5bc8dde0fab8580a3','Unfinished','UNKNOWN','','','member','RUNNING',1798688468637,NULL,'','active','file:///@HOME@/mlflow-artifacts/04109815e2d142a5bc8dde0fab8580a3/artifacts',1,NULL);
INSERT INTO "runs" VALUES('865e96ae83ec4cdb8ad17726d573f873','roll','UNKNOWN','','','member','RUNNING',1798688468637,NULL,'','active','file:///@HOME@/mlflow-artifacts/865e96ae83ec4cdb8ad17726d573f873/artifacts',1,NULL);
INSERT INTO "runs" VALUES('fca41d3ebbce4ce5bb7503706a69a0b7','cslr','UNKNOWN','','','member','RUNNING',1798688468637,NULL,'','active','file:///@HOME@/mlflow-artifacts/fca41d3ebbce4ce5bb7503706a69a0b7/artifacts',1,NULL);
INSERT INTO "runs" VALUES('fab53d1d3a374fd78ee8b9b8f4b73c43','cslr 0','UNKNOWN','','','unknown','FINISHED',1798688469068,1798688469068,'','active','file:///@HOME@/mlflow-artifacts/fab53d1d3a374fd78ee8b9b8f4b73c43/artifacts',1,NULL);
INSERT INTO "runs" VALUES('e6b7047bcb9e4f1c86755b198d8423ea','e266b2, TPR at FPR 0.01','UNKNOWN','','','unknown','RUNNING',1798688472155,NULL,'','active','file:///@HOME@/mlflow-artifacts/e6b7047bcb9e4f1c86755b198d8423ea/artifacts',1,NULL);
INSERT INTO "runs" VALUES('d2a9ad519384402dbd5b1e6a5af15d83','roll-linear','UNKNOWN','','','unknown','RUNNING',1798688472155,NULL,'','active','file:///@HOME@/mlflow-artifacts/d2a9ad519384402dbd5b1e6a5af15d83/artifacts',1,NULL);
INSERT INTO "runs" VALUES('d4d7869fea2545a78639715b3da911fc','cslr 1','UNKNOWN','','','unknown','FINISHED',1798688469068,1798688469068,'','active','file:///@HOME@/mlflow-artifacts/d4d7869fea2545a78639715b3da911fc/artifacts',1,NULL);
INSERT INTO "runs" VALUES('ada083034b564c9680683596ca6ed8f9','cslr 2','UNKNOWN','','','unknown','FINISHED',1798688469068,1798688469068,'','active','file:///@HOME@/mlflow-artifacts/ada083034b564c9680683596ca6ed8f9/artifacts',1,NULL);
INSERT INTO "runs" VALUES('c29fd5ee9a384495a6513991ebdcbae2','cslr 3','UNKNOWN','','','unknown','FINISHED',1798688469068,1798688469068,'','active','file:///@HOME@/mlflow-artifacts/c29fd5ee9a384495a6513991ebdcbae2/artifacts',1,NULL);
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
INSERT INTO "tags" VALUES('rolltune.owner','member','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('mlflow.user','member','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('rolltune.job','57e0e2e72e4aa53f','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('rolltune.level','job','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('rolltune.key','job','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('mlflow.runName','Finished','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('rolltune.method','roll-linear','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "tags" VALUES('mlflow.parentRunId','6b9fb1f2f7424d2daad50dae8cdb6bf8','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "tags" VALUES('rolltune.owner','member','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "tags" VALUES('mlflow.user','member','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "tags" VALUES('mlflow.runColor','#4fb39a','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "tags" VALUES('rolltune.job','57e0e2e72e4aa53f','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "tags" VALUES('rolltune.level','method','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "tags" VALUES('rolltune.key','roll-linear','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "tags" VALUES('mlflow.runName','roll-linear','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "tags" VALUES('rolltune.method','cslr','a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "tags" VALUES('mlflow.parentRunId','6b9fb1f2f7424d2daad50dae8cdb6bf8','a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "tags" VALUES('rolltune.owner','member','a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "tags" VALUES('mlflow.user','member','a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "tags" VALUES('mlflow.runColor','#e08a2e','a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "tags" VALUES('rolltune.job','57e0e2e72e4aa53f','a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "tags" VALUES('rolltune.level','method','a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "tags" VALUES('rolltune.key','cslr','a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "tags" VALUES('mlflow.runName','cslr','a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "tags" VALUES('rolltune.method','cslr','48a6027c81a34c269b7df35fdbf21e25');
INSERT INTO "tags" VALUES('mlflow.parentRunId','a551b9a556d746dd8015c5a75059eb9d','48a6027c81a34c269b7df35fdbf21e25');
INSERT INTO "tags" VALUES('rolltune.node','vm/5564344f','48a6027c81a34c269b7df35fdbf21e25');
INSERT INTO "tags" VALUES('rolltune.device','cpu','48a6027c81a34c269b7df35fdbf21e25');
INSERT INTO "tags" VALUES('rolltune.job','57e0e2e72e4aa53f','48a6027c81a34c269b7df35fdbf21e25');
INSERT INTO "tags" VALUES('rolltune.level','configuration','48a6027c81a34c269b7df35fdbf21e25');
INSERT INTO "tags" VALUES('rolltune.key','cslr 0','48a6027c81a34c269b7df35fdbf21e25');
INSERT INTO "tags" VALUES('mlflow.runName','cslr 0','48a6027c81a34c269b7df35fdbf21e25');
INSERT INTO "tags" VALUES('rolltune.method','roll-linear','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "tags" VALUES('mlflow.parentRunId','2ffe53f4289b479fb0c58d5b99752891','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "tags" VALUES('rolltune.node','vm/5564344f','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "tags" VALUES('rolltune.device','cpu','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "tags" VALUES('rolltune.job','57e0e2e72e4aa53f','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "tags" VALUES('rolltune.level','configuration','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "tags" VALUES('rolltune.key','roll-linear 0','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "tags" VALUES('mlflow.runName','roll-linear 0','9812af460f5a4f1fb612cee883db0631');
INSERT INTO "tags" VALUES('rolltune.method','cslr','598d800bc9b34267971614a1edb54b27');
INSERT INTO "tags" VALUES('mlflow.parentRunId','a551b9a556d746dd8015c5a75059eb9d','598d800bc9b34267971614a1edb54b27');
INSERT INTO "tags" VALUES('rolltune.node','vm/5564344f','598d800bc9b34267971614a1edb54b27');
INSERT INTO "tags" VALUES('rolltune.device','cpu','598d800bc9b34267971614a1edb54b27');
INSERT INTO "tags" VALUES('rolltune.job','57e0e2e72e4aa53f','598d800bc9b34267971614a1edb54b27');
INSERT INTO "tags" VALUES('rolltune.level','configuration','598d800bc9b34267971614a1edb54b27');
INSERT INTO "tags" VALUES('rolltune.key','cslr 1','598d800bc9b34267971614a1edb54b27');
INSERT INTO "tags" VALUES('mlflow.runName','cslr 1','598d800bc9b34267971614a1edb54b27');
INSERT INTO "tags" VALUES('rolltune.method','roll-linear','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "tags" VALUES('mlflow.parentRunId','2ffe53f4289b479fb0c58d5b99752891','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "tags" VALUES('rolltune.node','vm/5564344f','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "tags" VALUES('rolltune.device','cpu','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "tags" VALUES('rolltune.job','57e0e2e72e4aa53f','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "tags" VALUES('rolltune.level','configuration','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "tags" VALUES('rolltune.key','roll-linear 1','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "tags" VALUES('mlflow.runName','roll-linear 1','cd47f91ac36f4dcfbb9424c6e558c6c2');
INSERT INTO "tags" VALUES('rolltune.method','cslr','1a5412bdd9134942abe2b579612a6968');
INSERT INTO "tags" VALUES('mlflow.parentRunId','a551b9a556d746dd8015c5a75059eb9d','1a5412bdd9134942abe2b579612a6968');
INSERT INTO "tags" VALUES('rolltune.node','vm/5564344f','1a5412bdd9134942abe2b579612a6968');
INSERT INTO "tags" VALUES('rolltune.device','cpu','1a5412bdd9134942abe2b579612a6968');
INSERT INTO "tags" VALUES('rolltune.job','57e0e2e72e4aa53f','1a5412bdd9134942abe2b579612a6968');
INSERT INTO "tags" VALUES('rolltune.level','configuration','1a5412bdd9134942abe2b579612a6968');
INSERT INTO "tags" VALUES('rolltune.key','cslr 2','1a5412bdd9134942abe2b579612a6968');
INSERT INTO "tags" VALUES('mlflow.runName','cslr 2','1a5412bdd9134942abe2b579612a6968');
INSERT INTO "tags" VALUES('rolltune.method','roll-linear','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "tags" VALUES('mlflow.parentRunId','2ffe53f4289b479fb0c58d5b99752891','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "tags" VALUES('rolltune.node','vm/5564344f','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "tags" VALUES('rolltune.device','cpu','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "tags" VALUES('rolltune.job','57e0e2e72e4aa53f','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "tags" VALUES('rolltune.level','configuration','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "tags" VALUES('rolltune.key','roll-linear 2','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "tags" VALUES('mlflow.runName','roll-linear 2','57602034b02a491ca47d7b0b1c8893b0');
INSERT INTO "tags" VALUES('rolltune.device','cpu','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "tags" VALUES('mlflow.note.content','No detectable difference between roll-linear and cslr: +0.011 in TPR at FPR 0.05 (95% interval -0.059 to +0.059).

It catches 33 of 94 positives, with 13 false alarms in 606.','2ffe53f4289b479fb0c58d5b99752891');
INSERT INTO "tags" VALUES('rolltune.device','cpu','a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "tags" VALUES('mlflow.note.content','It catches 36 of 94 positives, with 15 false alarms in 606.','a551b9a556d746dd8015c5a75059eb9d');
INSERT INTO "tags" VALUES('version.rolltune','0.2.0','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('version.torch','2.13.0+cpu','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('version.numpy','2.3.5','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('version.scipy','1.17.1','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('version.lightgbm','4.7.0','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('version.ray','2.61.0','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('version.optuna','5.1.0','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('version.nevergrad','1.0.12','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('version.python','3.11.2','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('advice','deploy','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('mlflow.note.content','**Deploy cslr.** It is clearly better than chance. Its threshold is -0.3516. On unseen rows, its method catches 36 of 94 positives, with 15 false alarms in 606. Its threshold keeps FPR 0.05 with 90% confidence. It was chosen because it was the best on validation.

With the average threshold of -0.6332, which aims at FPR 0.05 and promises no more, it catches 41 of 94 positives, with 24 false alarms in 606.

**No detectable difference between ROLL and cost-sensitive logistic regression on this data.**

To find a true difference of 0.011 would take about 5,800 more positives, with negatives in proportion.

No detectable difference between roll-linear and cslr: +0.011 in TPR at FPR 0.05 (95% interval -0.059 to +0.059).

These figures describe the procedure, not the one delivered model. For each of 3 outer folds, tuning and the threshold were repeated on the other rows. So 700 rows were each scored by models that never saw them. The delivered model was made from the whole table. Each fold''s own choice (roll-linear, cslr, cslr) catches 36 of 94 positives, with 14 false alarms in 606.

roll-linear learnt from a teacher, in place of the labels: the out-of-fold probabilities of boosted trees and logistic regression. The saved models do not need it.

report.html, among the artifacts, has the rest, with 0 warning(s).','6b9fb1f2f7424d2daad50dae8cdb6bf8');
INSERT INTO "tags" VALUES('mlflow.runColor','#ffffff','8e29a76dff204d07bc5a2309a3d34339');
INSERT INTO "tags" VALUES('rolltune.owner','member','8e29a76dff204d07bc5a2309a3d34339');
INSERT INTO "tags" VALUES('mlflow.user','member','8e29a76dff204d07bc5a2309a3d34339');
INSERT INTO "tags" VALUES('rolltune.sweep','47482839dac3fe28','8e29a76dff204d07bc5a2309a3d34339');
INSERT INTO "tags" VALUES('rolltune.level','sweep','8e29a76dff204d07bc5a2309a3d34339');
INSERT INTO "tags" VALUES('rolltune.key','sweep','8e29a76dff204d07bc5a2309a3d34339');
INSERT INTO "tags" VALUES('mlflow.runName','Verdict and report','8e29a76dff204d07bc5a2309a3d34339');
INSERT INTO "tags" VALUES('rolltune.attempt','1','8e29a76dff204d07bc5a2309a3d34339');
INSERT INTO "tags" VALUES('mlflow.note.content','[Every job](#/experiments/2/runs?workflowType=machine_learning&viewStateShareKey=jobs&compareRunsMode=CHART). [The charts](#/experiments/2/runs?workflowType=machine_learning&viewStateShareKey=47482839dac3fe28&compareRunsMode=CHART). **No detectable difference between ROLL and cost-sensitive logistic regression on this one table.**

No detectable difference between roll-linear and cslr: +0.000 in TPR at FPR 0.05 (95% interval -0.152 to +0.134), on one table, which says nothing of others.

No detectable difference does not mean equal. More tables would narrow the interval across them, and more seeds would hardly.

2 jobs on 1 table. report.html, among the artifacts, has the rest, with 0 warning(s).','8e29a76dff204d07bc5a2309a3d34339');
INSERT INTO "tags" VALUES('rolltune.sweep','47482839dac3fe28','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('rolltune.owner','member','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('mlflow.user','member','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('rolltune.job','ffc631b32c120375','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('rolltune.level','job','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('rolltune.key','job','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('mlflow.runName','dense.csv, seed 0','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('rolltune.method','roll-linear','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "tags" VALUES('mlflow.parentRunId','8e6221caa37a420fa392e1273f10eab2','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "tags" VALUES('rolltune.owner','member','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "tags" VALUES('mlflow.user','member','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "tags" VALUES('mlflow.runColor','#4fb39a','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "tags" VALUES('rolltune.job','ffc631b32c120375','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "tags" VALUES('rolltune.level','method','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "tags" VALUES('rolltune.key','roll-linear','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "tags" VALUES('mlflow.runName','roll-linear','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "tags" VALUES('rolltune.method','cslr','b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "tags" VALUES('mlflow.parentRunId','8e6221caa37a420fa392e1273f10eab2','b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "tags" VALUES('rolltune.owner','member','b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "tags" VALUES('mlflow.user','member','b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "tags" VALUES('mlflow.runColor','#e08a2e','b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "tags" VALUES('rolltune.job','ffc631b32c120375','b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "tags" VALUES('rolltune.level','method','b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "tags" VALUES('rolltune.key','cslr','b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "tags" VALUES('mlflow.runName','cslr','b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "tags" VALUES('rolltune.sweep','47482839dac3fe28','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('rolltune.owner','member','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('mlflow.user','member','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('rolltune.job','dcbd99cf21c0d9b6','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('rolltune.level','job','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('rolltune.key','job','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('mlflow.runName','dense.csv, seed 1','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('rolltune.method','roll-linear','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "tags" VALUES('mlflow.parentRunId','85207f078ca24f57b3270e5cabd955b5','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "tags" VALUES('rolltune.owner','member','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "tags" VALUES('mlflow.user','member','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "tags" VALUES('mlflow.runColor','#4fb39a','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "tags" VALUES('rolltune.job','dcbd99cf21c0d9b6','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "tags" VALUES('rolltune.level','method','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "tags" VALUES('rolltune.key','roll-linear','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "tags" VALUES('mlflow.runName','roll-linear','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "tags" VALUES('rolltune.method','cslr','81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "tags" VALUES('mlflow.parentRunId','85207f078ca24f57b3270e5cabd955b5','81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "tags" VALUES('rolltune.owner','member','81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "tags" VALUES('mlflow.user','member','81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "tags" VALUES('mlflow.runColor','#e08a2e','81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "tags" VALUES('rolltune.job','dcbd99cf21c0d9b6','81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "tags" VALUES('rolltune.level','method','81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "tags" VALUES('rolltune.key','cslr','81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "tags" VALUES('mlflow.runName','cslr','81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "tags" VALUES('rolltune.device','cpu','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "tags" VALUES('mlflow.note.content','No detectable difference between roll-linear and cslr: +0.000 in TPR at FPR 0.05 (95% interval -0.102 to +0.130).

It catches 6 of 19 positives, with 5 false alarms in 121.','b9f71bca6c484664bb75b737d39e3e2a');
INSERT INTO "tags" VALUES('rolltune.device','cpu','81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "tags" VALUES('mlflow.note.content','It catches 6 of 19 positives, with 4 false alarms in 121.','81742c3808f0444aaf835aba2c792e6c');
INSERT INTO "tags" VALUES('version.rolltune','0.2.0','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('version.torch','2.13.0+cpu','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('version.numpy','2.3.5','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('version.scipy','1.17.1','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('version.lightgbm','4.7.0','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('version.ray','2.61.0','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('version.optuna','5.1.0','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('version.nevergrad','1.0.12','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('version.python','3.11.2','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('advice','deploy','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('mlflow.note.content','**Deploy roll-linear.** It is clearly better than chance. With its threshold of 0.5537, on the test rows it catches 6 of 19 positives, with 5 false alarms in 121. Its threshold keeps FPR 0.05 with 95% confidence. It was chosen because it was the best on validation.

With the average threshold of 0.3964, which aims at FPR 0.05 and promises no more, it catches 6 of 19 positives, with 8 false alarms in 121.

**No detectable difference between ROLL and cost-sensitive logistic regression on this data.**

To find a true difference of 0.010 would take about 26,000 more positives, with negatives in proportion.

No detectable difference between roll-linear and cslr: +0.000 in TPR at FPR 0.05 (95% interval -0.102 to +0.130).

roll-linear learnt from a teacher, in place of the labels: the out-of-fold probabilities of boosted trees and logistic regression. The saved models do not need it.

report.html, among the artifacts, has the rest, with 1 warning(s).','85207f078ca24f57b3270e5cabd955b5');
INSERT INTO "tags" VALUES('rolltune.device','cpu','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "tags" VALUES('mlflow.note.content','No detectable difference between roll-linear and cslr: +0.000 in TPR at FPR 0.05 (95% interval -0.202 to +0.139).

It catches 7 of 19 positives, with 2 false alarms in 121.','d768b567b4554241ab61a1809e896e5d');
INSERT INTO "tags" VALUES('rolltune.device','cpu','b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "tags" VALUES('mlflow.note.content','It catches 8 of 19 positives, with 2 false alarms in 121.','b3af8d3db80b440eaf870144f61d1715');
INSERT INTO "tags" VALUES('version.rolltune','0.2.0','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('version.torch','2.13.0+cpu','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('version.numpy','2.3.5','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('version.scipy','1.17.1','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('version.lightgbm','4.7.0','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('version.ray','2.61.0','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('version.optuna','5.1.0','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('version.nevergrad','1.0.12','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('version.python','3.11.2','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('advice','deploy','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('mlflow.note.content','**Deploy roll-linear.** It is clearly better than chance. With its threshold of 1.289, on the test rows it catches 7 of 19 positives, with 2 false alarms in 121. Its threshold keeps FPR 0.05 with 95% confidence. It was chosen because it was the best on validation.

With the average threshold of 0.8645, which aims at FPR 0.05 and promises no more, it catches 8 of 19 positives, with 3 false alarms in 121.

**No detectable difference between ROLL and cost-sensitive logistic regression on this data.**

To find a true difference of 0.010 would take about 56,000 more positives, with negatives in proportion.

No detectable difference between roll-linear and cslr: +0.000 in TPR at FPR 0.05 (95% interval -0.202 to +0.139).

roll-linear learnt from a teacher, in place of the labels: the out-of-fold probabilities of boosted trees and logistic regression. The saved models do not need it.

report.html, among the artifacts, has the rest, with 1 warning(s).','8e6221caa37a420fa392e1273f10eab2');
INSERT INTO "tags" VALUES('rolltune.attempt','1','df88ae6a68c14d1dafe696d9ff711963');
INSERT INTO "tags" VALUES('mlflow.runColor','#4fb39a','df88ae6a68c14d1dafe696d9ff711963');
INSERT INTO "tags" VALUES('rolltune.sweep','47482839dac3fe28','df88ae6a68c14d1dafe696d9ff711963');
INSERT INTO "tags" VALUES('rolltune.level','summary','df88ae6a68c14d1dafe696d9ff711963');
INSERT INTO "tags" VALUES('rolltune.key','summary 1.0','df88ae6a68c14d1dafe696d9ff711963');
INSERT INTO "tags" VALUES('mlflow.runName','roll-linear','df88ae6a68c14d1dafe696d9ff711963');
INSERT INTO "tags" VALUES('rolltune.attempt','1','1e9ff0626ce24ee0b0f1d3f531a73be7');
INSERT INTO "tags" VALUES('mlflow.runColor','#e08a2e','1e9ff0626ce24ee0b0f1d3f531a73be7');
INSERT INTO "tags" VALUES('rolltune.sweep','47482839dac3fe28','1e9ff0626ce24ee0b0f1d3f531a73be7');
INSERT INTO "tags" VALUES('rolltune.level','summary','1e9ff0626ce24ee0b0f1d3f531a73be7');
INSERT INTO "tags" VALUES('rolltune.key','summary 1.1','1e9ff0626ce24ee0b0f1d3f531a73be7');
INSERT INTO "tags" VALUES('mlflow.runName','cslr','1e9ff0626ce24ee0b0f1d3f531a73be7');
INSERT INTO "tags" VALUES('rolltune.attempt','1','1eec277c253c4c209711853cb443dfc3');
INSERT INTO "tags" VALUES('mlflow.runColor','#3f9b5b','1eec277c253c4c209711853cb443dfc3');
INSERT INTO "tags" VALUES('rolltune.sweep','47482839dac3fe28','1eec277c253c4c209711853cb443dfc3');
INSERT INTO "tags" VALUES('rolltune.level','summary','1eec277c253c4c209711853cb443dfc3');
INSERT INTO "tags" VALUES('rolltune.key','summary 1.2','1eec277c253c4c209711853cb443dfc3');
INSERT INTO "tags" VALUES('mlflow.runName','wins','1eec277c253c4c209711853cb443dfc3');
INSERT INTO "tags" VALUES('rolltune.attempt','1','d2622261a23c42d1a32184efa6f2205a');
INSERT INTO "tags" VALUES('mlflow.runColor','#b0b5bb','d2622261a23c42d1a32184efa6f2205a');
INSERT INTO "tags" VALUES('rolltune.sweep','47482839dac3fe28','d2622261a23c42d1a32184efa6f2205a');
INSERT INTO "tags" VALUES('rolltune.level','summary','d2622261a23c42d1a32184efa6f2205a');
INSERT INTO "tags" VALUES('rolltune.key','summary 1.3','d2622261a23c42d1a32184efa6f2205a');
INSERT INTO "tags" VALUES('mlflow.runName','ties','d2622261a23c42d1a32184efa6f2205a');
INSERT INTO "tags" VALUES('rolltune.attempt','1','05d600db6e274ba89d8e2c5776ca9e71');
INSERT INTO "tags" VALUES('mlflow.runColor','#8f1d2c','05d600db6e274ba89d8e2c5776ca9e71');
INSERT INTO "tags" VALUES('rolltune.sweep','47482839dac3fe28','05d600db6e274ba89d8e2c5776ca9e71');
INSERT INTO "tags" VALUES('rolltune.level','summary','05d600db6e274ba89d8e2c5776ca9e71');
INSERT INTO "tags" VALUES('rolltune.key','summary 1.4','05d600db6e274ba89d8e2c5776ca9e71');
INSERT INTO "tags" VALUES('mlflow.runName','losses','05d600db6e274ba89d8e2c5776ca9e71');
INSERT INTO "tags" VALUES('rolltune.attempt','1','670406eb88a842a993c9536b502f595d');
INSERT INTO "tags" VALUES('mlflow.runColor','#7b4fa3','670406eb88a842a993c9536b502f595d');
INSERT INTO "tags" VALUES('rolltune.sweep','47482839dac3fe28','670406eb88a842a993c9536b502f595d');
INSERT INTO "tags" VALUES('rolltune.level','summary','670406eb88a842a993c9536b502f595d');
INSERT INTO "tags" VALUES('rolltune.key','summary 1.5','670406eb88a842a993c9536b502f595d');
INSERT INTO "tags" VALUES('mlflow.runName','1. dense.csv','670406eb88a842a993c9536b502f595d');
INSERT INTO "tags" VALUES('mlflow.note.content','[Job 1](#/experiments/1/runs?workflowType=machine_learning&viewStateShareKey=ffc631b32c120375&compareRunsMode=CHART): TPR at FPR 0.05, dfo-tr, seed 0

[Job 2](#/experiments/1/runs?workflowType=machine_learning&viewStateShareKey=dcbd99cf21c0d9b6&compareRunsMode=CHART): TPR at FPR 0.05, dfo-tr, seed 1','670406eb88a842a993c9536b502f595d');
INSERT INTO "tags" VALUES('mlflow.runColor','#7b4fa3','e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "tags" VALUES('rolltune.sweep','47482839dac3fe28','e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "tags" VALUES('rolltune.level','sweep job','e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "tags" VALUES('rolltune.key','job ffc631b32c120375','e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "tags" VALUES('mlflow.runName','dense.csv, seed 0','e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "tags" VALUES('mlflow.note.content','[Job 1](#/experiments/1/runs?workflowType=machine_learning&viewStateShareKey=ffc631b32c120375&compareRunsMode=CHART): TPR at FPR 0.05, dfo-tr, seed 0','e46aa2ba3f704ccda48f365e3f99d8fd');
INSERT INTO "tags" VALUES('mlflow.runColor','#7b4fa3','119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "tags" VALUES('rolltune.sweep','47482839dac3fe28','119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "tags" VALUES('rolltune.level','sweep job','119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "tags" VALUES('rolltune.key','job dcbd99cf21c0d9b6','119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "tags" VALUES('mlflow.runName','dense.csv, seed 1','119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "tags" VALUES('mlflow.note.content','[Job 2](#/experiments/1/runs?workflowType=machine_learning&viewStateShareKey=dcbd99cf21c0d9b6&compareRunsMode=CHART): TPR at FPR 0.05, dfo-tr, seed 1','119d7d16b19a4e1192bae17940e75e9b');
INSERT INTO "tags" VALUES('rolltune.owner','member','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "tags" VALUES('mlflow.user','member','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "tags" VALUES('rolltune.job','90f72f499bfea256','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "tags" VALUES('rolltune.level','job','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "tags" VALUES('rolltune.key','job','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "tags" VALUES('mlflow.runName','Unfinished','04109815e2d142a5bc8dde0fab8580a3');
INSERT INTO "tags" VALUES('rolltune.method','roll','865e96ae83ec4cdb8ad17726d573f873');
INSERT INTO "tags" VALUES('mlflow.parentRunId','04109815e2d142a5bc8dde0fab8580a3','865e96ae83ec4cdb8ad17726d573f873');
INSERT INTO "tags" VALUES('rolltune.owner','member','865e96ae83ec4cdb8ad17726d573f873');
INSERT INTO "tags" VALUES('mlflow.user','member','865e96ae83ec4cdb8ad17726d573f873');
INSERT INTO "tags" VALUES('mlflow.runColor','#0b5cad','865e96ae83ec4cdb8ad17726d573f873');
INSERT INTO "tags" VALUES('rolltune.job','90f72f499bfea256','865e96ae83ec4cdb8ad17726d573f873');
INSERT INTO "tags" VALUES('rolltune.level','method','865e96ae83ec4cdb8ad17726d573f873');
INSERT INTO "tags" VALUES('rolltune.key','roll','865e96ae83ec4cdb8ad17726d573f873');
INSERT INTO "tags" VALUES('mlflow.runName','roll','865e96ae83ec4cdb8ad17726d573f873');
INSERT INTO "tags" VALUES('rolltune.method','cslr','fca41d3ebbce4ce5bb7503706a69a0b7');
INSERT INTO "tags" VALUES('mlflow.parentRunId','04109815e2d142a5bc8dde0fab8580a3','fca41d3ebbce4ce5bb7503706a69a0b7');
INSERT INTO "tags" VALUES('rolltune.owner','member','fca41d3ebbce4ce5bb7503706a69a0b7');
INSERT INTO "tags" VALUES('mlflow.user','member','fca41d3ebbce4ce5bb7503706a69a0b7');
INSERT INTO "tags" VALUES('mlflow.runColor','#e08a2e','fca41d3ebbce4ce5bb7503706a69a0b7');
INSERT INTO "tags" VALUES('rolltune.job','90f72f499bfea256','fca41d3ebbce4ce5bb7503706a69a0b7');
INSERT INTO "tags" VALUES('rolltune.level','method','fca41d3ebbce4ce5bb7503706a69a0b7');
INSERT INTO "tags" VALUES('rolltune.key','cslr','fca41d3ebbce4ce5bb7503706a69a0b7');
INSERT INTO "tags" VALUES('mlflow.runName','cslr','fca41d3ebbce4ce5bb7503706a69a0b7');
INSERT INTO "tags" VALUES('rolltune.method','cslr','fab53d1d3a374fd78ee8b9b8f4b73c43');
INSERT INTO "tags" VALUES('mlflow.parentRunId','fca41d3ebbce4ce5bb7503706a69a0b7','fab53d1d3a374fd78ee8b9b8f4b73c43');
INSERT INTO "tags" VALUES('rolltune.node','vm/5564344f','fab53d1d3a374fd78ee8b9b8f4b73c43');
INSERT INTO "tags" VALUES('rolltune.device','cpu','fab53d1d3a374fd78ee8b9b8f4b73c43');
INSERT INTO "tags" VALUES('rolltune.job','90f72f499bfea256','fab53d1d3a374fd78ee8b9b8f4b73c43');
INSERT INTO "tags" VALUES('rolltune.level','configuration','fab53d1d3a374fd78ee8b9b8f4b73c43');
INSERT INTO "tags" VALUES('rolltune.key','cslr 0','fab53d1d3a374fd78ee8b9b8f4b73c43');
INSERT INTO "tags" VALUES('mlflow.runName','cslr 0','fab53d1d3a374fd78ee8b9b8f4b73c43');
INSERT INTO "tags" VALUES('rolltune.job','e266b29bac8b0630','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "tags" VALUES('rolltune.level','job','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "tags" VALUES('rolltune.key','job','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "tags" VALUES('mlflow.runName','e266b2, TPR at FPR 0.01','e6b7047bcb9e4f1c86755b198d8423ea');
INSERT INTO "tags" VALUES('rolltune.method','roll-linear','d2a9ad519384402dbd5b1e6a5af15d83');
INSERT INTO "tags" VALUES('mlflow.parentRunId','e6b7047bcb9e4f1c86755b198d8423ea','d2a9ad519384402dbd5b1e6a5af15d83');
INSERT INTO "tags" VALUES('mlflow.runColor','#4fb39a','d2a9ad519384402dbd5b1e6a5af15d83');
INSERT INTO "tags" VALUES('rolltune.job','e266b29bac8b0630','d2a9ad519384402dbd5b1e6a5af15d83');
INSERT INTO "tags" VALUES('rolltune.level','method','d2a9ad519384402dbd5b1e6a5af15d83');
INSERT INTO "tags" VALUES('rolltune.key','roll-linear','d2a9ad519384402dbd5b1e6a5af15d83');
INSERT INTO "tags" VALUES('mlflow.runName','roll-linear','d2a9ad519384402dbd5b1e6a5af15d83');
INSERT INTO "tags" VALUES('rolltune.method','cslr','d4d7869fea2545a78639715b3da911fc');
INSERT INTO "tags" VALUES('mlflow.parentRunId','fca41d3ebbce4ce5bb7503706a69a0b7','d4d7869fea2545a78639715b3da911fc');
INSERT INTO "tags" VALUES('rolltune.node','vm/5564344f','d4d7869fea2545a78639715b3da911fc');
INSERT INTO "tags" VALUES('rolltune.device','cpu','d4d7869fea2545a78639715b3da911fc');
INSERT INTO "tags" VALUES('rolltune.job','90f72f499bfea256','d4d7869fea2545a78639715b3da911fc');
INSERT INTO "tags" VALUES('rolltune.level','configuration','d4d7869fea2545a78639715b3da911fc');
INSERT INTO "tags" VALUES('rolltune.key','cslr 1','d4d7869fea2545a78639715b3da911fc');
INSERT INTO "tags" VALUES('mlflow.runName','cslr 1','d4d7869fea2545a78639715b3da911fc');
INSERT INTO "tags" VALUES('rolltune.method','cslr','ada083034b564c9680683596ca6ed8f9');
INSERT INTO "tags" VALUES('mlflow.parentRunId','fca41d3ebbce4ce5bb7503706a69a0b7','ada083034b564c9680683596ca6ed8f9');
INSERT INTO "tags" VALUES('rolltune.node','vm/5564344f','ada083034b564c9680683596ca6ed8f9');
INSERT INTO "tags" VALUES('rolltune.device','cpu','ada083034b564c9680683596ca6ed8f9');
INSERT INTO "tags" VALUES('rolltune.job','90f72f499bfea256','ada083034b564c9680683596ca6ed8f9');
INSERT INTO "tags" VALUES('rolltune.level','configuration','ada083034b564c9680683596ca6ed8f9');
INSERT INTO "tags" VALUES('rolltune.key','cslr 2','ada083034b564c9680683596ca6ed8f9');
INSERT INTO "tags" VALUES('mlflow.runName','cslr 2','ada083034b564c9680683596ca6ed8f9');
INSERT INTO "tags" VALUES('rolltune.method','cslr','c29fd5ee9a384495a6513991ebdcbae2');
INSERT INTO "tags" VALUES('mlflow.parentRunId','fca41d3ebbce4ce5bb7503706a69a0b7','c29fd5ee9a384495a6513991ebdcbae2');
INSERT INTO "tags" VALUES('rolltune.node','vm/5564344f','c29fd5ee9a384495a6513991ebdcbae2');
INSERT INTO "tags" VALUES('rolltune.device','cpu','c29fd5ee9a384495a6513991ebdcbae2');
INSERT INTO "tags" VALUES('rolltune.job','90f72f499bfea256','c29fd5ee9a384495a6513991ebdcbae2');
INSERT INTO "tags" VALUES('rolltune.level','configuration','c29fd5ee9a384495a6513991ebdcbae2');
INSERT INTO "tags" VALUES('rolltune.key','cslr 3','c29fd5ee9a384495a6513991ebdcbae2');
INSERT INTO "tags" VALUES('mlflow.runName','cslr 3','c29fd5ee9a384495a6513991ebdcbae2');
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
CREATE INDEX index_datasets_dataset_uuid ON datasets (dataset_uuid);
CREATE INDEX index_datasets_experiment_id_dataset_source_type ON datasets (experiment_id, dataset_source_type);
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
CREATE INDEX index_evaluation_datasets_name ON evaluation_datasets (name);
CREATE INDEX index_evaluation_datasets_created_time ON evaluation_datasets (created_time);
CREATE INDEX idx_webhooks_name ON webhooks (name);
CREATE INDEX idx_webhooks_status ON webhooks (status);
CREATE TRIGGER prevent_secrets_aad_mutation
BEFORE UPDATE ON secrets
FOR EACH ROW
WHEN OLD.secret_id != NEW.secret_id OR OLD.secret_name != NEW.secret_name
BEGIN
    SELECT RAISE(ABORT, 'secret_id and secret_name are immutable (used as AAD in encryption)');
END;
CREATE INDEX index_model_definitions_secret_id ON model_definitions (secret_id);
CREATE INDEX index_model_definitions_provider ON model_definitions (provider);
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
CREATE INDEX index_assessments_last_updated_timestamp ON assessments (last_updated_timestamp);
CREATE INDEX index_assessments_trace_id_created_timestamp ON assessments (trace_id, created_timestamp);
CREATE INDEX index_assessments_assessment_type ON assessments (assessment_type);
CREATE INDEX index_assessments_run_id_created_timestamp ON assessments (run_id, created_timestamp);
CREATE INDEX index_spans_experiment_id_type_status ON spans (experiment_id, type, status);
CREATE INDEX index_spans_experiment_id_duration ON spans (experiment_id, duration_ns);
CREATE INDEX index_spans_experiment_id_start_time ON spans (experiment_id, start_time_unix_nano);
CREATE INDEX index_spans_experiment_id_status_type ON spans (experiment_id, status, type);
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
