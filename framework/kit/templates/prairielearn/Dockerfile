# docker build --platform linux/amd64 -t YOU/gradschool-ASSIGNMENT .
# Only these two are copied, so that nothing private that lies beside them gets into the image.
FROM debian:12-slim
COPY course /grader/course
COPY run /grader/run
WORKDIR /grader/course
RUN apt-get update -qq && apt-get install -y -qq make && chmod +x ../run framework/tools/* && \
    framework/tools/install-packages build data && make NVCC= && chmod -R a+rX /grader
ENTRYPOINT ["/grader/run"]
