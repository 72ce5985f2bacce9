apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  replicas: 2
  # A new version migrates the database, which the old one then refuses.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The pod's first process then reaps orphans, as Compose's `init` does.
      shareProcessNamespace: true
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: api}
      containers:
        - name: api
          image: rolltune-cpu
          command: [python, -m, rolltune.service.launch, rolltune, serve, --host=0.0.0.0, --port=8000]
          env:
            - {name: HOME, value: /tmp}
            - {name: MLFLOW_TRACKING_URI, value: "http://mlflow:5000"}
            - {name: ROLLTUNE_DATABASE_URL, value: "postgresql://rolltune@postgres:5432/rolltune"}
            # KubeRay makes this service. Each replica joins the cluster as a node with no CPUs.
            - {name: RAY_ADDRESS, value: "ray-head-svc:6379"}
            # A node that has lost its head starts afresh after this long, and not after a minute.
            - {name: RAY_gcs_rpc_server_reconnect_timeout_s, value: "5"}
            # This says that the autoscaler can start GPU pods. Without the group `gpu`, delete it.
            - {name: ROLLTUNE_DEFAULT_GPUS, value: "0.25"}
            - {name: RAY_AUTH_MODE, value: token}
            - name: RAY_AUTH_TOKEN
              valueFrom: {secretKeyRef: {name: rolltune, key: auth_token}}
            - name: ROLLTUNE_API_TOKEN
              valueFrom: {secretKeyRef: {name: rolltune, key: api_token}}
            - name: PGPASSWORD
              valueFrom: {secretKeyRef: {name: rolltune, key: postgres_password}}
          ports:
            - {name: http, containerPort: 8000}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: {cpu: "1", memory: 4Gi, ephemeral-storage: 10Gi}
            limits: {memory: 8Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: home, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            - {name: shared-memory, mountPath: /dev/shm}
      volumes:
        # With PostgreSQL, rolltune's home is only a cache.
        - {name: home, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        # Ray's object store, which holds the jobs' rows. It counts toward the memory limit.
        - {name: shared-memory, emptyDir: {medium: Memory, sizeLimit: 2Gi}}
---
apiVersion: v1
kind: Service
metadata:
  name: api
spec:
  selector: {app: api}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: api
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: api}
