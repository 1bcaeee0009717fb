# How many servers. Each has its own GPU, volume, address and simulations.
servers: 1

# The gpu or cpu target of docker/Dockerfile, in a registry that the cluster can reach.
image: throng:gpu
imagePullPolicy: IfNotPresent
imagePullSecrets: []

gpu:
  # Turn it off for the cpu image.
  enabled: true
  # One whole GPU: a MIG slice has no Vulkan.
  resource: nvidia.com/gpu

# The Secret with cert.pem, key.pem and tokens from `throng-server credentials`. By default it is
# the servers' name with -credentials after it.
credentialsSecret: ""

# Any of the server's settings but its addresses and folders, by its name in a config file.
settings:
  log-format: json

persistence:
  # Without it, simulations outlive a restart of the container, but not of the pod.
  enabled: true
  size: 20Gi
  # Empty for the cluster's default.
  storageClass: ""

# There is one Service for each server, since a simulation lives on only one of them.
service:
  type: ClusterIP
  port: 7464
  annotations: {}

resources:
  requests: { cpu: "2", memory: 2Gi }
# The time to bring simulations back on start, and to save them on the way out.
startupSeconds: 600
shutdownSeconds: 120

runtimeClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
podAnnotations: {}

# The browser viewer: `throng web` beside each server, on another port of that server's Service.
# It uses the Secret's certificate, and browsers need the first token in the Secret's `tokens`.
web:
  enabled: false
  port: 7466
  resources:
    requests: { cpu: 100m, memory: 128Mi }

# For sweeps: one Dask scheduler, and a worker beside each server.
dask:
  enabled: false
  # The dask target of docker/Dockerfile.
  image: throng:dask
  # How many runs each server is given at once.
  threads: 2
  resources:
    requests: { cpu: 250m, memory: 512Mi }
