# Build the image with deploy/build-image, and push it where your cluster can pull it.
image:
  repository: allot
  # The chart's version, if empty.
  tag: ""
  pullSecrets: []

# More than one needs Redis.
replicas: 1
# The limit and the request. The heap takes 70% of it.
memory: 1536Mi
cpu: 500m

# Kafka client properties by cluster, such as:
#   prod:
#     bootstrap.servers: kafka.kafka.svc:9092
clusters: {}

# Any other settings under allot, such as:
#   watch:
#     ignore-groups: test-.*
settings: {}

# The name of a Secret. Each of its keys is a setting, such as allot.clusters.prod.sasl.jaas.config or
# spring.data.redis.password, and also a file under /secrets, as for a truststore.
secret: ""

# A volume with the jars of a Kafka login module, such as:
#   persistentVolumeClaim:
#     claimName: login-jars
loginJars: {}

# Settings under spring.data.redis, such as host. With any, history and fleets are kept there.
# When this changes, helm upgrade stops the old pods first. A rollback or a rendered manifest cannot know of the change,
# so scale to 0 before you apply one of those.
redis: {}

# Where people reach the page through your gateway. The alerts link to it.
publicUrl: ""
# Host names that callers use, beside those of the Service and of publicUrl.
allowedHosts: []

# These need the Prometheus operator. The labels are those by which your Prometheus picks them up.
monitoring:
  serviceMonitor: false
  alerts: false
  labels: {}
