FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt && useradd --system --create-home vatra
COPY manage.py .
COPY vatra_service vatra_service
COPY players players
COPY games games
COPY tournaments tournaments
COPY notifications notifications
# The checkout may have been made under a strict umask.
RUN chmod -R a+rX .

USER vatra
EXPOSE 8000
CMD ["python", "manage.py", "serve", "--host", "0.0.0.0"]
