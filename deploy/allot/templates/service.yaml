# Allot has no authentication, so only your gateway may lead here from outside.
apiVersion: v1
kind: Service
metadata:
  {{- include "allot.metadata" . | nindent 2 }}
spec:
  type: ClusterIP
  selector:
    {{- include "allot.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
